/**
 * Call this during a click or a key press, even if the text is yet to come.
 * @param {string | Promise<string>} text
 */
export async function copyText(text) {
  if (navigator.clipboard) {
    if (typeof text === "string") return navigator.clipboard.writeText(text);
    const blob = text.then((whole) => new Blob([whole], { type: "text/plain" }));
    return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  }
  // A page that came over plain http has only the older way.
  const whole = await text;
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", whole);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("the browser keeps the page from its clipboard");
}
