// What the first step can do without waits until that is painted, and leaves it the network.

/** The page calls this when it has a step, or knows that it will have none. */
export let firstStepShows: () => void;

export const firstStepPainted = new Promise<void>((shows) => (firstStepShows = shows)).then(
  () => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))),
);

void firstStepPainted.then(() => document.documentElement.toggleAttribute("data-fonts", true));
