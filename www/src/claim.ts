const mine = new Set<string>();

/** Takes `name` for as long as this page lives, unless another tab has it. Undefined if the browser cannot tell. */
export function claim(name: string): Promise<boolean | undefined> {
  if (mine.has(name) || !navigator.locks) {
    return Promise.resolve(mine.has(name) || undefined);
  }
  return new Promise((resolve) => {
    const hold = (lock: Lock | null): Promise<never> | undefined => {
      resolve(lock !== null);
      if (!lock) {
        return undefined;
      }
      mine.add(name);
      return new Promise(() => {});
    };
    navigator.locks.request(name, { ifAvailable: true }, hold).catch(() => resolve(undefined));
  });
}
