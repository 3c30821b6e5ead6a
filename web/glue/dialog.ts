/** Opens the `<dialog>` with this id, or closes it if it is open. */
export function toggleDialog(id: string): void {
  const dialog = document.getElementById(id);
  if (!(dialog instanceof HTMLDialogElement)) return;
  // A menu that asks first gives the focus back to its button, and the dialog returns it there.
  queueMicrotask(() => (dialog.open ? dialog.close() : dialog.showModal()));
}
