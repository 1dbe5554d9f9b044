#include "report/changelog/page_assets.h"

namespace opcompat {

std::string_view ChangelogScript() {
  return R"js('use strict';
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [filters, search, dtype, reset, tally, nothing, picture] =
    ['filters', 'search', 'dtype', 'reset', 'status', 'nothing', 'picture']
        .map(id => document.getElementById(id));
const topicButtons = all('button[value]');
const isPressed = button => button.getAttribute('aria-pressed') === 'true';
const textOf = (...nodes) => nodes.map(node => node?.textContent ?? '').join(' ').toLowerCase();

// Each mention of an op is found by its name, by what its note says, and by the headings above it.
const mentions = all('#notes li').flatMap(note => {
  const context = textOf(...all('.what', note), note.closest('.group').querySelector('p b'),
                         note.closest('article').querySelector('.step'));
  const topics = [note.closest('section').dataset.topic];
  const dtypes = note.dataset.dtypes?.split(',') ?? [];
  return all('.op', note).map(node => ({node, topics, dtypes, text: `${textOf(node)} ${context}`}));
});

// A row of the picture stays while one of its changed cells matches.
const columns = all('.grid thead th');
const rows = all('.grid tbody tr').map(node => ({
  node,
  cells: all('.good, .bad, .warn', node).map(cell => ({
    topics: [!cell.matches('.bad') && 'dtypes', !cell.matches('.good') && 'breaking'],
    dtypes: [columns[cell.cellIndex].textContent],
    text: cell.title.toLowerCase(),
  })),
}));

// A long list shows its first ten ops until it is opened or the page is filtered.
for (const list of all('.ops').filter(list => list.children.length > 14)) {
  const more = Object.assign(document.createElement('button'),
                             {className: 'more', textContent: `and ${list.children.length - 10} more`});
  more.addEventListener('click', () => list.classList.remove('folded'));
  list.classList.add('folded');
  list.append(more);
}

const opCount = some => new Set(some.map(({node}) => node.textContent.split('.')[0])).size;

function applyFilters() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const topics = topicButtons.filter(isPressed).map(button => button.value);
  const isFiltered = words.length > 0 || topics.length > 0 || dtype.value !== '';
  const matches = item => words.every(word => item.text.includes(word)) &&
      (topics.length === 0 || item.topics.some(topic => topics.includes(topic))) &&
      (dtype.value === '' || item.dtypes.includes(dtype.value));

  for (const mention of mentions) mention.node.hidden = !matches(mention);
  for (const box of all('#notes :is(li, .group, section, article)')) {
    box.hidden = isFiltered && !box.querySelector('.op:not([hidden])');
  }
  for (const row of rows) row.node.hidden = !row.cells.some(matches);
  for (const column of columns) column.classList.toggle('chosen', column.textContent === dtype.value);
  if (picture) picture.hidden = rows.every(row => row.node.hidden);

  const shown = opCount(mentions.filter(({node}) => !node.hidden));
  const total = opCount(mentions);
  tally.value = `${isFiltered ? shown + ' of ' : ''}${total} ${total === 1 ? 'op' : 'ops'}`;
  nothing.hidden = shown > 0;
  reset.hidden = !isFiltered;
  document.body.classList.toggle('unfiltered', !isFiltered);
}

for (const column of columns.slice(1)) dtype.add(new Option(column.textContent));
dtype.hidden = columns.length === 0;
filters.addEventListener('input', applyFilters);
for (const button of topicButtons) {
  button.addEventListener('click', () => {
    button.setAttribute('aria-pressed', !isPressed(button));
    applyFilters();
  });
}
reset.addEventListener('click', () => {
  search.value = dtype.value = '';
  for (const button of topicButtons) button.setAttribute('aria-pressed', false);
  applyFilters();
});

filters.hidden = false;
new ResizeObserver(() => {
  document.body.style.setProperty('--filters-height', `${filters.offsetHeight}px`);
}).observe(filters);
applyFilters();
)js";
}

}  // namespace opcompat
