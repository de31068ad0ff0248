// A table's address is #game=ID&invite=CODE. Browsers send no fragment to a server, so it stays out of logs.

export const addressOf = (game, invite) => `#${new URLSearchParams({ game, ...(invite && { invite }) })}`;
export const goTo = (game, invite) => location.assign(addressOf(game, invite));
export const linkTo = (game, invite) => location.origin + location.pathname + addressOf(game, invite);
export const currentPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
