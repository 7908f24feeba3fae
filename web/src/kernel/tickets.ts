// A computing worker hears no message, and only an isolated page can share memory with it. Any page,
// though, can revoke the URL of a blob, and a worker can find that out without yielding. Such a URL,
// a ticket, carries one bit.

function get(url: string): ArrayBuffer | undefined {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.send();
    return request.status === 200 ? request.response : undefined;
  } catch {
    return undefined;
  }
}

export const isValid = (ticket: string): boolean => get(ticket) !== undefined;

/**
 * The worker's end of a blocking call to the sandbox's frame, whose end is in public/sandbox.html.
 * The frame puts its answer in a blob, and spells the UUID in that blob's URL by revoking some of
 * 128 tickets. Revoking one more says that it has finished. The answer holds the next tickets.
 */
export class TicketChannel {
  constructor(private tickets: string[]) {}

  /** Waits for the answer to a request that has been posted. Null stands for no file. */
  receive(): Uint8Array | null {
    const [finished, ...bits] = this.tickets;
    while (isValid(finished));
    const digits = BigInt(`0b${bits.map((bit) => (isValid(bit) ? 0 : 1)).join("")}`).toString(16);
    const uuid = digits.padStart(32, "0").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
    const answer = JSON.parse(new TextDecoder().decode(get(finished.slice(0, -36) + uuid)));
    this.tickets = answer.tickets;
    const file = answer.file && get(answer.file);
    return file ? new Uint8Array(file) : null;
  }
}
