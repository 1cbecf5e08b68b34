/**
 * `code` is one of the server's error codes, the reason for which the room ended, or one of the
 * client's own: `unreachable`, `left`, `bad_address`, `bad_server`, `no_predictor`, `desync`,
 * `cannot_predict` and `too_slow_to_predict`.
 * A simulation's are `bad_input`, `bad_argument`, `out_of_memory`, `internal`, `no_module` and
 * `disposed`.
 */
export class TickboxError extends Error {
  override readonly name = "TickboxError";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
