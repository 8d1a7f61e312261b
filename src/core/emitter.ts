export type Listener<Event> = (event: Event) => void;

export class Emitter<Event> {
  private readonly listeners = new Set<Listener<Event>>();

  /** Returns the function that ends the subscription. */
  readonly on = (listener: Listener<Event>): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Settles once `holds` is true, now or after an event. */
  until(holds: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!holds()) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.on(check);
      check();
    });
  }

  emit(event: Event): void {
    for (const listener of this.listeners) listener(event);
  }
}
