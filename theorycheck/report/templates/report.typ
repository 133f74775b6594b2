// Both PDF files: the short report, and the appendix, which has every entry.
#import "blocks.typ": *

#set document(title: report.title, date: none)
#set text(font: "Libertinus Serif", size: 10pt, lang: "en", fill: rgb("#1c1c1c"))
#set par(justify: true, leading: 0.55em, spacing: 0.8em)
#show raw: set text(font: "DejaVu Sans Mono")
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 21mm, bottom: 21mm),
  footer: context align(center, text(9pt, muted, counter(page).display())),
  header: context if here().page() > 1 {
    // The result that the page starts in.
    let started = query(heading).filter(it => {
      let place = it.location().position()
      place.page < here().page() or (place.page == here().page() and place.y < 40mm)
    })
    let title = if report.title.len() < 90 { report.title }
    text(8.5pt, muted)[#emph(title) #h(1fr) #box(width: 30%, height: 1em, outset: (bottom: 3pt), clip: true, align(right + bottom, started.last().body))]
  },
)

// A very long word may break anywhere, where it would otherwise run off the page.
#show regex("[^\s\u{200b}]{45,}"): it => it.text.clusters().map(box).join()

#show heading: set par(justify: false)
#show heading: set text(weight: "bold", hyphenate: false)
#show heading.where(level: 1): set text(size: 13pt)
#show heading.where(level: 1): set block(above: 18pt, below: 9pt)
#show heading.where(level: 2): set text(size: 13pt)

#let topic(it) = {
  anchored(it.anchor, heading(it.heading))
  blocks(it.blocks)
}

#let verdicts() = {
  set text(size: 8.8pt, hyphenate: false)
  set par(justify: false, leading: 0.6em)
  let badges(items) = if items == () { text(fill: muted)[–] } else { items.map(badge).join(linebreak()) }
  let titles = ([Result], [As printed], [Best plea or other reading], [After repair], [Evidence], [Refuted premises], if not is-short [Page])
  table(
    columns: (1fr, 82pt, 82pt, 82pt, 54pt, 1.15fr, auto),
    stroke: none,
    inset: (x: 3pt, y: 3.6pt),
    align: (x, y) => (if x == 6 { right } else { left }) + (if y == 0 { bottom } else { top }),
    table.hline(stroke: 0.7pt),
    table.header(..titles.map(title => text(fill: muted, title)), table.hline(stroke: 0.4pt)),
    ..for group in report.groups {
      let name = [#strong(group.heading) #h(3pt) #text(fill: muted, str(group.size))]
      (table.header(level: 2, table.cell(colspan: 7, align: left, fill: rgb("#f2f2ef"), name)),)
      for row in group.rows {
        let page = if is-reachable(row.anchor) {
          context linked(row.anchor, str(locate(label(row.anchor)).page()))
        }
        let cells = (
          linked(row.anchor, row.label),
          badges(row.printed),
          badges(row.other),
          badges(row.repaired),
          row.evidence,
          text(size: 8pt, fill: muted, row.rests_on),
          page,
        )
        cells.map(table.cell.with(breakable: false))
      }
    },
    table.hline(stroke: 0.7pt),
  )
}

#let entry(it) = {
  block(sticky: true, above: 16pt, below: 7pt, width: 100%, stroke: (bottom: hairline), inset: (bottom: 5pt), {
    set par(justify: false)
    let name = strong(it.label) + if it.reading != none { [, ] + emph(span(it.reading)) }
    anchored(it.anchor, grid(columns: (1fr, auto), column-gutter: 10pt, name, badge(it.badge)))
  })
  if it.printed != none { quoted(it.printed) }
  blocks(it.statement)
  if it.source != none { code(it.source) }
  if it.helpers != none { blocks((it.helpers,)) }
  blocks(it.outcome)
}

#let section(it) = {
  block(sticky: true, above: 26pt, below: 7pt, width: 100%, stroke: (top: 0.8pt), inset: (top: 7pt), {
    let title = anchored(it.anchor, heading(level: 2, it.label))
    grid(columns: (1fr, auto), align: horizon, column-gutter: 10pt, title, badge(it.badge))
  })
  block(sticky: true, below: 0pt, blocks(it.summary))
  it.entries.map(entry).join()
}

// The first page.
#{
  set par(justify: false, leading: 0.45em)
  place(hide(heading(outlined: false, bookmarked: true)[Summary]))
  text(9.5pt, muted, tracking: 0.6pt, smallcaps(if is-short [Report of a computational check] else [Appendix to the report of a computational check]))
  block(above: 9pt, below: 9pt, text(15.5pt, weight: "bold", hyphenate: false, report.title))
  text(9pt, muted, report.subtitle)
}
#block(above: 8pt, below: 8pt, text(9pt)[#strong(report.transcription) #report.caution])
#if report.coverage != "" { block(below: 8pt, text(9pt, report.coverage)) }
#for caveat in report.caveats {
  block(width: 100%, stroke: (left: 2pt + rgb("#e69f00")), inset: (left: 7pt, y: 2pt), text(9pt, caveat))
}
#{
  show heading.where(level: 1): set text(size: 11.5pt)
  show heading.where(level: 1): set block(above: 13pt, below: 7pt)
  set par(spacing: 0.95em)
  report.findings.map(topic).join()
}

#heading[Verdicts]
#report.counts
#block(sticky: true, text(8.5pt, muted, spans(report.key)))
#verdicts()

#if not is-short { heading(outlined: false, bookmarked: true)[Contents] }
#if not is-short { context {
  set text(size: 9pt)
  set par(justify: false)
  set outline.entry(fill: text(fill: muted, repeat(gap: 2pt)[.]))
  let listed = outline(title: none, indent: 7pt)
  // Three columns of equal length.
  let height = measure(listed, width: 148pt).height / 3 + 10pt
  block(height: if height < 650pt { height } else { auto }, breakable: height >= 650pt, columns(3, gutter: 18pt, listed))
} }

#report.front.map(topic).join()

#if report.sections != () {
  pagebreak(weak: true)
  heading[The results, one by one]
  report.sections.map(section).join()
}

#if report.helpers != () {
  heading[Helpers and values]
  // Without colours, which would take as long as all the rest of these pages.
  report.helpers.map(it => code((..it, language: none))).join()
}

#report.back.map(topic).join()
