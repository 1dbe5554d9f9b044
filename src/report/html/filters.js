'use strict';
// Drives the bar that filter_bar.cc writes. A page's own script follows, and calls setUpFilters.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = id => document.getElementById(id);
const searchText = (...nodes) => nodes.map(node => node?.textContent ?? '').join(' ').toLowerCase();

// Returns "3 of 10 ops", or "10 ops" if no filter is set.
function countOps(shown, total, isFiltered) {
  return `${isFiltered ? `${shown} of ` : ''}${total} ${total === 1 ? 'op' : 'ops'}`;
}

// Shows the bar, and calls `apply(matches, isFiltered)` now and whenever a filter changes.
// `matches` tests an item of the form {text, topics, dtypes}, where `text` is in lower case and
// `topics` holds values of the bar's buttons. `apply` hides what does not match, and returns the
// text of the status line.
function setUpFilters(apply) {
  const [bar, search, dtype, reset, status] =
      ['filters', 'search', 'dtype', 'reset', 'status'].map(byId);
  const buttons = all('button[value]', bar);
  const columns = all('.grid thead th[scope]');
  const isPressed = button => button.getAttribute('aria-pressed') === 'true';

  function update() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const topics = buttons.filter(isPressed).map(button => button.value);
    const isFiltered = words.length > 0 || topics.length > 0 || dtype.value !== '';
    const matches = item => words.every(word => item.text.includes(word)) &&
        (topics.length === 0 || item.topics.some(topic => topics.includes(topic))) &&
        (dtype.value === '' || item.dtypes.includes(dtype.value));
    status.value = apply(matches, isFiltered);
    for (const column of columns) {
      column.classList.toggle('chosen', column.textContent === dtype.value);
    }
    reset.hidden = !isFiltered;
    document.body.classList.toggle('unfiltered', !isFiltered);
  }

  for (const name of new Set(columns.map(column => column.textContent))) dtype.add(new Option(name));
  dtype.hidden = columns.length === 0;
  bar.addEventListener('input', update);
  for (const button of buttons) {
    button.addEventListener('click', () => {
      button.setAttribute('aria-pressed', !isPressed(button));
      update();
    });
  }
  reset.addEventListener('click', () => {
    search.value = dtype.value = '';
    for (const button of buttons) button.setAttribute('aria-pressed', false);
    update();
  });

  bar.hidden = false;
  new ResizeObserver(() => {
    document.body.style.setProperty('--filters-height', `${bar.offsetHeight}px`);
  }).observe(bar);
  update();
}
