export interface Action {
  label: string;
  run(): unknown;
}

/** Something that the reader should be told. */
export interface Notice {
  message: string;
  /** A later notice of the same topic takes this one's place. Without one, it stays until dismissed. */
  topic?: "undo" | "kernel" | "stuck" | "added";
  action?: Action;
}

/** What the page is telling the reader, oldest first. */
export class Notices {
  all: Notice[] = [];

  constructor(private readonly changed: () => void) {}

  show(notice: Notice): void {
    const { message, topic } = notice;
    this.#keep((old) => old.message !== message && !(topic && old.topic === topic));
    this.all.push(notice);
  }

  dismiss(which: Notice | NonNullable<Notice["topic"]>): void {
    this.#keep((notice) => notice !== which && notice.topic !== which);
  }

  clear(): void {
    this.#keep(() => false);
  }

  /** Tells the reader if `action` fails, in the words that `explain` puts around the cause. */
  async attempt<T>(
    explain: (cause: string) => string,
    action: () => T,
  ): Promise<Awaited<T> | undefined> {
    try {
      return await action();
    } catch (error) {
      this.show({ message: explain((error as Error).message) });
      return undefined;
    }
  }

  #keep(stays: (notice: Notice) => boolean): void {
    this.all = this.all.filter(stays);
    this.changed();
  }
}
