// Keeps drafts in the browser's storage while their page is closed, under the player who typed them.
//
// Visitors who are not signed in cannot be told apart, so their drafts last only as long as the tab.

const KEPT_MS = 30 * 24 * 3600 * 1000;

const withoutPasswords = (_, value) => (value?.secret ? undefined : value);

export class DraftStore {
  /** `storage` is a function that returns a Web Storage area, since merely reading a forbidden one throws. */
  constructor(storage, player, page) {
    this.storage = storage;
    this.ofPlayer = `draft ${player} `;
    this.ofPage = `${this.ofPlayer}${page} `;
    this.written = new Map();
  }

  #attempt(use) {
    try {
      return use(this.storage());
    } catch {
      return undefined; // Storage is forbidden or full, so drafts last only as long as the page.
    }
  }

  /** Return this player's drafts for this page, and erase anyone's that are over 30 days old. */
  read(now = Date.now()) {
    const drafts = [];
    this.#attempt((area) => {
      for (const name of Object.keys(area).filter((each) => each.startsWith("draft "))) {
        const { at, draft } = JSON.parse(area.getItem(name));
        if (now - at > KEPT_MS) area.removeItem(name);
        else if (name.startsWith(this.ofPage)) drafts.push(draft);
      }
    });
    for (const draft of drafts) this.written.set(draft.key, JSON.stringify(draft));
    return drafts;
  }

  /** Store a draft if it has changed here. An empty one is erased, unless another tab has since stored its own. */
  write({ key, edits, aside }, now = Date.now()) {
    const isEmpty = !Object.keys(edits).length && !aside.length;
    const text = isEmpty ? "" : JSON.stringify({ key, edits, aside }, withoutPasswords);
    if (text === (this.written.get(key) ?? "")) return;
    this.#attempt((area) => {
      const name = this.ofPage + key;
      if (!isEmpty) area.setItem(name, `{"at":${now},"draft":${text}}`);
      else if (area.getItem(name)?.endsWith(`"draft":${this.written.get(key)}}`)) area.removeItem(name);
      this.written.set(key, text);
    });
  }

  #names() {
    return this.#attempt((area) => Object.keys(area).filter((name) => name.startsWith(this.ofPlayer))) ?? [];
  }

  /** Return whether this player has no draft on any page. */
  isEmpty() {
    return this.#names().length === 0;
  }

  /** Erase this player's drafts on every page. */
  forget() {
    for (const name of this.#names()) this.storage().removeItem(name);
  }

  /** Take over the drafts that the same person typed before signing in. */
  adopt(earlier) {
    this.#attempt((area) => {
      for (const name of earlier.#names()) {
        area.setItem(name.replace(earlier.ofPlayer, this.ofPlayer), earlier.storage().getItem(name));
      }
      earlier.forget();
    });
  }
}
