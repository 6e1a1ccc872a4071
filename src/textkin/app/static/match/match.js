// The steps of a match.

import { withOwn } from "../chat.js";

export const open = () => withOwn(() => {});
export function resume() {}
