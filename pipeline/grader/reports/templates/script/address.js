// The URL's fragment defines the view, filters included: #exercise=ex1&student=Ana+Lima&test=3.
// It holds names, not indexes, so that a link still works after a regrading.
const currentAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function href(address) {
  const given = Object.entries(address).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given)}`;
}

function resultHref(student, exercise, test) {
  return href({ exercise: exercises[exercise].key, student: student.name, test });
}

// Change the address without adding to the history, so that Back skips filtering and sorting.
function amendAddress(changes) {
  const address = currentAddress();
  for (const [key, value] of Object.entries(changes)) address[key] = value || undefined;
  history.replaceState(null, "", href(address));
}
