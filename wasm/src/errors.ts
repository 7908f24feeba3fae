import { ErrorKind } from "./generated/enums.js";

/** What went wrong, named after the exception that Paddle raises: "Value", "Index" and so on. */
export type Kind = keyof typeof ErrorKind;

/** An error from the core. Its message names the op and the cause, and nothing was changed. */
export class SampanError extends Error {
  override name = "SampanError";

  constructor(
    readonly kind: Kind,
    message: string,
  ) {
    super(message);
    if ([...arguments].slice(2).some((surplus) => surplus !== undefined)) {
      throw new SampanError("Argument", "SampanError: too many arguments; it takes at most 2");
    }
  }
}

const kinds = Object.keys(ErrorKind) as Kind[];

export function errorFrom(code: number, message: string): SampanError {
  const advice = ". A loop frees its tensors only if its body runs in sp.scope(() => …)";
  return new SampanError(kinds[code], code === ErrorKind.Memory ? message + advice : message);
}
