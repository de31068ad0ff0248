/** What to call a player. An erased player has no name, and one who left the lobby is no longer in the view. */
export function nameOf(view, id) {
  const player = view.players.find((each) => each.id === id);
  if (!player) return "A player";
  const name = player.name ?? `Seat ${player.seat + 1}`;
  // Isolated, so that a right-to-left name cannot reorder the sentence round it.
  return /[^ -~]/.test(name) ? `\u2068${name}\u2069` : name;
}

export function namesOf(view, ids) {
  if (ids.length > 3) return `${ids.length} players`;
  return new Intl.ListFormat("en-GB").format(ids.map((id) => nameOf(view, id)));
}

export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
