// Splits the change between two observations into frames of one card each.
// Bots move too fast to watch, so one observation can be several cards on from the last.

const playsOf = (view) =>
  [...view.tricks, view.trick].flatMap(({ leader, cards }) =>
    cards.map((card, i) => ({ card, seat: (leader + i) % 3 })),
  );

/** Return `view` as it was when only `played` cards of its round had been played. */
function rewound(view, played, earlier) {
  const plays = playsOf(view);
  const tricks = view.tricks.slice(0, Math.floor(played / 3));
  const open = view.tricks[tricks.length] ?? view.trick;
  const stillHeld = plays.slice(played).filter(({ seat }) => seat === view.seat);
  return {
    ...view,
    status: "playing",
    totals: earlier.totals,
    history: earlier.history,
    hand: [...view.hand, ...stillHeld.map(({ card }) => card)],
    tricks,
    trick: { leader: open.leader, cards: open.cards.slice(0, played % 3) },
    last_trick: tricks.at(-1) ?? earlier.last_trick,
    tricks_won: [0, 1, 2].map((seat) => tricks.filter(({ winner }) => winner === seat).length),
    to_move: plays[played]?.seat ?? view.to_move,
    decision: null,
    time_left_ms: null,
  };
}

function cardFrames(view, from, earlier) {
  return playsOf(view)
    .map((play, index) => ({ play, index }))
    .slice(from)
    .map(({ play, index }) => ({
      view: rewound(view, index + 1, earlier),
      play,
      endsTrick: index % 3 === 2,
    }));
}

/** Return the frames that end `before`'s round, rebuilt from the history and last trick in `after`. */
function closingFrames(before, after) {
  const result = after.history[before.round - 1];
  const lastTrickKnown =
    before.tricks.length === before.hand_size - 1 && after.round === before.round + 1 && !after.tricks.length;
  const closed = {
    ...before,
    hand: [],
    trick: { leader: 0, cards: [] },
    to_move: null,
    decision: null,
    time_left_ms: null,
  };
  if (lastTrickKnown) closed.tricks = [...before.tricks, after.last_trick];
  const history = after.history.slice(0, before.round);
  const totals = before.totals.map((total, seat) => total + result.scores[seat]);
  const summed = {
    ...closed,
    history,
    totals,
    trump: result.trump,
    targets: result.targets,
    tricks_won: result.tricks_won,
  };
  if (lastTrickKnown) summed.last_trick = after.last_trick;
  return [
    ...(lastTrickKnown ? cardFrames(closed, playsOf(before).length, before) : []),
    { view: summed, summary: result },
  ];
}

/**
 * Return the frames from `before` to `after`. Each has a `view`, and may have a `play` or a round's
 * `summary`.
 */
export function framesBetween(before, after) {
  if (!before?.trick || !after.trick) return [{ view: after }];
  if (after.round === before.round)
    return [...cardFrames(after, playsOf(before).length, before), { view: after }];
  return [...closingFrames(before, after), ...cardFrames(after, 0, after), { view: after }];
}
