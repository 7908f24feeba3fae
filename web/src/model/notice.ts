/** Something that the reader should be told. */
export interface Notice {
  message: string;
  undo?(): void;
}
