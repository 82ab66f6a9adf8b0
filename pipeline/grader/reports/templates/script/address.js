// A view is what its address says, filters included: #exercise=ex1&student=Ana+Lima&test=3.
// Names stand there, and not places, so that a link outlives a regrading.
const currentAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function href(address) {
  const given = Object.entries(address).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given)}`;
}

function resultHref(student, exercise, test) {
  return href({ exercise: exercises[exercise].key, student: student.name, test });
}

// For a filter or an order, which should not take a step of Back each.
function amendAddress(changes) {
  const address = currentAddress();
  for (const [key, value] of Object.entries(changes)) address[key] = value || undefined;
  history.replaceState(null, "", href(address));
}
