/** In the order of ErrorKind in include/understudy/error.h. */
export const KINDS = ["io", "malformed", "unsupported", "too-large", "unusable", "usage"] as const;

/** A failure with a message for the user. Nothing is lost by it, and work can go on. */
export class UnderstudyError extends Error {
  override name = "UnderstudyError";

  constructor(
    readonly kind: (typeof KINDS)[number] | "memory",
    message: string,
  ) {
    super(message);
  }
}
