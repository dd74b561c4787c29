/** The page up to its script, which a saved page starts with. No module may touch the DOM before this one runs. */
export const pristine = `<!doctype html>\n${document.documentElement.outerHTML.replace(/<\/body><\/html>$/, "\n")}`;
