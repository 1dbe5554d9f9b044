#include "report/changelog/page_assets.h"

namespace opcompat {

std::string_view ChangelogStyle() {
  return R"css(body { max-width: 110rem; padding-top: 0; }
h1 { margin: 1.5rem 0 0.3rem; }
header p { margin: 0 0 0.5rem; color: var(--faint); }
.skipped { margin: 0.6rem 0; padding: 0.6rem 0.9rem; border-radius: 6px; }
.skipped ul { margin: 0.3rem 0 0; }

#filters { display: block; padding: 0.4rem 0; background: var(--page);
  border-bottom: 1px solid var(--line); }
#filters div { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4rem; padding: 0.25rem 0; }
#search, #dtype, #reset { height: 2.1rem; padding: 0 0.6rem; border: 1px solid var(--line);
  border-radius: 6px; background: var(--panel); color: var(--text); }
#search { flex: 0 1 24rem; min-width: 0; }
#status { margin-left: 0.4rem; }
button { cursor: pointer; }
button[value] { padding: 0.1rem 0.7rem; border: 2px solid transparent; border-radius: 1rem;
  font-size: 14px; }
button[value]:hover, button[aria-pressed="true"] { border-color: currentColor; }
#filters:has([aria-pressed="true"]) [aria-pressed="false"] { border-color: var(--line);
  background: none; color: var(--faint); }

#notes { min-width: 0; max-width: 62rem; }
.step { margin: 1.6rem 0 0; padding-bottom: 0.3rem; border-bottom: 1px solid var(--line); }
.topic { margin: 1.4rem 0 0.4rem; color: var(--tone); font-size: 1.1rem; }
.group { padding-left: 0.8rem; border-left: 3px solid var(--tone); }
.group p { margin: 0; padding: 0.5rem 0 0.1rem; }
.group ul { margin: 0; padding: 0; list-style: none; }
.group li { padding: 0.3rem 0; line-height: 1.65; }
.group li + li { border-top: 1px solid var(--panel); }
b.what { display: block; }
span.what { margin-left: 0.2rem; }
.what code { color: var(--note); font-size: 13px; }
.op { display: inline-block; max-width: 100%; padding: 0 0.35em; border: 1px solid var(--line);
  border-radius: 4px; background: var(--panel); font-size: 12.5px; line-height: 1.5; }
.more { display: none; padding: 0 0.3em; border: 0; background: none; color: var(--link);
  font-size: 13px; }
.more:hover { text-decoration: underline; }
@media screen {
  .unfiltered .folded .op:nth-child(n + 11) { display: none; }
  .unfiltered .folded .more { display: inline-block; }
}
[data-topic="cosmetic"] .op { color: var(--faint); }

#picture { min-width: 0; }
#picture h2 { margin: 1.4rem 0 0.2rem; font-size: 1.1rem; }
.legend { margin: 0 0 0.4rem; font-size: 13px; }
.grid { font-size: 12px; line-height: 1.45; }
.grid td { min-width: 1.15rem; border-color: var(--page); }
.grid tbody th { max-width: 15rem; overflow: hidden; border-color: var(--panel);
  text-overflow: ellipsis; }
.grid td:empty { border-bottom-color: var(--panel); }
.grid td.muted { background: var(--panel); }
.grid thead .chosen { color: var(--link); font-weight: 700; }

@media (min-width: 48rem) { #filters { position: sticky; top: 0; z-index: 2; } }
@media (min-width: 76rem) {
  main { display: flex; align-items: flex-start; gap: 2.5rem; }
  #notes { flex: 1 1 0; }
  #picture { position: sticky; top: var(--filters-height, 0px); display: flex; flex-direction: column;
    max-width: 55%; max-height: calc(100vh - var(--filters-height, 0px) - 1rem); margin-left: auto; }
  #picture .scroll { max-height: none; scrollbar-gutter: stable; }
}
@media print { #filters { display: none; } main, #picture { display: block; }
  #picture, .scroll { max-width: none; max-height: none; } }
)css";
}

}  // namespace opcompat
