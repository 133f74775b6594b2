// Lays out the blocks of `view/model.py`. Their text is data: none of it is read as markup.
#import "formula.typ": build, piece

#let (report, tones, is-short) = json(bytes(sys.inputs.data))
#let muted = rgb("#5f6368")
#let hairline = 0.4pt + rgb("#c9c9c9")
#let accent = rgb("#004a75")

#let badge(it) = {
  let tone = tones.at(it.tone)
  box(
    fill: rgb(tone.fill),
    stroke: 0.4pt + rgb(tone.edge),
    radius: 1.5pt,
    inset: (x: 3pt),
    outset: (top: 2pt, bottom: 2.4pt),
    text(size: 7.8pt, weight: "regular", fill: rgb(tone.ink), (tone.mark + "\u{a0}" + it.text).trim()),
  )
}

// The short report has no entries to lead to.
#let topics = (report.front + report.back).map(it => it.anchor)
#let is-reachable(anchor) = anchor != "" and (not is-short or anchor in topics)
#let linked(anchor, body) = if is-reachable(anchor) { link(label(anchor), body) } else { body }
#let anchored(anchor, body) = if anchor == "" { body } else [#body#label(anchor)]

// Shrinks what is wider than `width`, so that nothing is cut off.
#let fitted(body, width) = {
  let natural = measure(body).width
  if natural <= width { body } else { box(scale(width / natural * 100%, reflow: true, box(width: natural + 1pt, body))) }
}

#let span(it) = linked(it.target, {
  if it.style == "math" {
    let inline(node) = context {
      let body = math.equation(build(node))
      // A short piece stays whole, as on the HTML page. A longer one would leave a hole if it did.
      if measure(body).width < 110pt { box(body) } else { fitted(body, 440pt) }
    }
    it.lines.sum(default: ()).map(clause => clause.map(inline).join(sym.zws)).join(h(1em))
  } else if it.style == "code" {
    text(fill: if is-reachable(it.target) { accent } else { black }, raw(it.text))
  } else if it.style == "strong" {
    strong(it.text)
  } else if it.style == "emphasis" {
    emph(it.text)
  } else if is-reachable(it.target) {
    text(fill: accent, it.text)
  } else {
    it.text
  }
})

#let spans(it) = it.spans.map(span).sum(default: [])

#let formula(it) = block(width: 100%, above: 10pt, below: 10pt, layout(size => {
  set align(center)
  set par(justify: false, leading: 6pt, spacing: 6pt)
  for line in it.lines {
    // A clause stays on one line unless it is too long for any.
    let clauses = line.map(clause => {
      let body = clause.map(node => fitted(piece(node, true), size.width)).join(sym.zws)
      if measure(body).width <= size.width { box(body) } else { body }
    })
    par(clauses.join(h(1.5em, weak: true)))
  }
}))

#let small-heading(words) = block(sticky: true, above: 9pt, below: 5pt, strong(words))

#let code(it) = {
  set par(justify: false, leading: 0.5em)
  if it.caption == "Replay" {
    // A line must not break inside an option such as --seed.
    show regex("--[a-z-]+"): box
    block(above: 7pt, text(size: 8.5pt, fill: muted)[Replay: #raw(it.text)])
  } else {
    block(width: 100%, fill: rgb("#f7f7f5"), inset: (x: 6pt, y: 5pt), above: 8pt, below: 8pt, {
      anchored(it.anchor, block(sticky: true, below: 5pt, text(size: 7.5pt, fill: muted, it.caption)))
      show raw: set text(size: 6.8pt)
      raw(it.text, lang: it.language, block: true, theme: "code.tmTheme")
    })
  }
}

// `squeezed` gives what room is left to the column with the most text.
#let grid-of(it, squeezed: false) = {
  set text(size: 8.5pt, hyphenate: false)
  set par(justify: false, leading: 0.45em)
  let lengths = range(it.rows.first().len()).map(x => calc.max(..it.rows.map(row => row.at(x).len())))
  let columns = lengths.map(n => if squeezed and (n > 30 or n == calc.max(..lengths)) { n * 1fr } else { auto })
  if it.caption != "" { block(below: 4pt, sticky: true, emph(it.caption)) }
  let head = it.head.map(cell => text(fill: muted, cell))
  block(above: 0pt, table(
    columns: columns,
    stroke: (x, y) => if it.numeric and x > 0 and x == it.stubs { (left: hairline) },
    inset: (x: 4.5pt, y: 2.8pt),
    align: if it.numeric { right } else { left },
    table.hline(stroke: 0.5pt),
    ..if head != () { (table.header(..head, table.hline(stroke: hairline)),) },
    ..it.rows.map(row => row.enumerate().map(((x, cell)) => {
      if it.numeric and x < it.stubs { text(fill: muted, cell) } else { cell }
    })).flatten(),
    table.hline(stroke: 0.5pt),
  ))
  if it.note != "" { block(above: 3.5pt, width: calc.min(130pt, it.note.len() * 3.5pt), text(size: 7.5pt, fill: muted, it.note)) }
}

// Tables fill a row from the left, and then start the next.
#let tables(it) = {
  if it.caption != "" { small-heading(it.caption) }
  layout(size => {
    let (rows, used) = (((),), 0pt)
    for table in it.tables {
      let body = grid-of(table)
      let width = measure(body).width + 0.1pt
      if width > size.width {
        body = if table.numeric { fitted(box(body), size.width) } else { grid-of(table, squeezed: true) }
      }
      width = calc.min(width, size.width)
      if used > 0pt and used + width > size.width { (rows, used) = (rows + ((),), 0pt) }
      rows.last().push((width: width, body: body, is-long: table.rows.len() > 16 or width == size.width))
      used += width + 14pt
    }
    for row in rows {
      let cells = grid(columns: row.map(c => c.width), column-gutter: 14pt, ..row.map(c => c.body))
      block(above: 8pt, below: 8pt, breakable: row.any(c => c.is-long), cells)
    }
  })
}

#let picture(it) = block(breakable: false, width: 100%, above: 9pt, below: 9pt, layout(size => {
  let factor = calc.min(1, size.width / (it.width * 1pt), 620 / it.height)
  align(center, image(bytes(it.svg), format: "svg", width: it.width * factor * 1pt))
  set par(justify: false, leading: 0.45em)
  block(above: 5pt, width: 100%, align(center, box(align(left, text(8.3pt, muted, it.caption)))))
}))

#let pictures(it) = block(width: 100%, above: 9pt, below: 9pt, {
  set align(center)
  set par(justify: false)
  let boxes = it.figures.map(part => box(width: calc.min(part.width, 480) * 1pt, picture(part)))
  block(sticky: true, boxes.join(h(24pt, weak: true)))
  block(above: 4pt, text(8.3pt, muted, it.caption))
})

#let blocks(items) = for it in items {
  if it.type == "paragraph" {
    // Code cannot be hyphenated, and would leave holes in justified lines.
    set par(justify: false) if it.spans.any(span => span.style == "code" and span.text.len() > 16)
    anchored(it.anchor, par(if it.aside { text(size: 8.5pt, fill: muted, spans(it)) } else { spans(it) }))
  } else if it.type == "plate" {
    set par(justify: false)
    set text(size: 9pt)
    let picture = image(bytes(it.figure.svg), format: "svg", width: calc.min(it.figure.width * 0.85, 400 * it.figure.width / it.figure.height) * 1pt)
    block(above: 12pt, below: 12pt, breakable: it.caption.any(part => part.spans.any(span => span.text.len() > 1500)), grid(columns: (auto, 1fr), column-gutter: 12pt, picture, blocks(it.caption)))
  } else if it.type == "beside" {
    set par(justify: false)
    let columns = (1fr, 170pt)
    block(above: 8pt, grid(columns: columns, column-gutter: 12pt, blocks(it.blocks), picture(it.figure)))
  } else {
    (formula: formula, code: code, tables: tables, figure: picture, figures: pictures).at(it.type)(it)
  }
}

#let quoted(it) = block(width: 100%, stroke: (left: 1.5pt + rgb("#c9c9c9")), inset: (left: 8pt, y: 2pt), {
  block(sticky: true, below: 6pt, text(8.3pt, muted)[#it.caption. #strong(it.warning)])
  if it.picture != "" {
    // typst reads base64 only inside an SVG.
    let size = "width='" + str(it.width) + "' height='" + str(it.height) + "'"
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' " + size + "><image " + size + " href='" + it.picture + "'/></svg>"
    image(bytes(svg), format: "svg", width: calc.min(it.width, 470, 620 * it.width / it.height) * 1pt)
  }
  blocks(it.blocks)
})
