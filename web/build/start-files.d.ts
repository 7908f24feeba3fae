declare module "virtual:start-files" {
  /** The files that Python's start downloads, by their paths in the site. The hash is SHA-256. */
  export const FILES: Record<string, { size: number; hash: string }>;
  /** The bytes of the plainest core. The other variants are within 2% of it. */
  export const CORE_SIZE: number;
}
