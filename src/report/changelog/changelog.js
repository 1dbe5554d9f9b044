// The changelog's page. It runs after filters.js.

// Every op that a note names. The search looks at its name, its note and the headings above it.
const mentions = all('#notes li').flatMap(note => {
  const context = searchText(...all('.what', note), note.closest('.group').querySelector('p b'),
                             note.closest('article').querySelector('.step'));
  const topics = [note.closest('section').dataset.topic];
  const dtypes = note.dataset.dtypes?.split(',') ?? [];
  return all('.op', note).map(
      node => ({node, topics, dtypes, text: `${searchText(node)} ${context}`}));
});

// A row of the heat map is shown if one of its changed cells matches.
const headings = all('.grid thead th');
const rows = all('.grid tbody tr').map(node => ({
  node,
  cells: all('.good, .bad, .warn', node).map(cell => ({
    topics: [!cell.matches('.bad') && 'dtypes', !cell.matches('.good') && 'breaking'],
    dtypes: [headings[cell.cellIndex].textContent],
    text: cell.title.toLowerCase(),
  })),
}));

// A long list shows its first ten ops until it is opened or the page is filtered.
for (const list of all('.ops').filter(list => list.children.length > 14)) {
  const more = document.createElement('button');
  more.className = 'more';
  more.textContent = `and ${list.children.length - 10} more`;
  more.addEventListener('click', () => list.classList.remove('folded'));
  list.classList.add('folded');
  list.append(more);
}

const opCount = some => new Set(some.map(({node}) => node.textContent.split('.')[0])).size;

setUpFilters((matches, isFiltered) => {
  for (const mention of mentions) mention.node.hidden = !matches(mention);
  for (const box of all('#notes :is(li, .group, section, article)')) {
    box.hidden = isFiltered && !box.querySelector('.op:not([hidden])');
  }
  for (const row of rows) row.node.hidden = !row.cells.some(matches);
  if (rows.length > 0) byId('picture').hidden = rows.every(row => row.node.hidden);

  const shown = opCount(mentions.filter(({node}) => !node.hidden));
  byId('nothing').hidden = shown > 0;
  return countOps(shown, opCount(mentions), isFiltered);
});
