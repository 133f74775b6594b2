// Sets the trees that `formulas/reader.py` makes: one function for each kind of node.

// A character that the fonts lack arrives as its code point, which is text.
#let glyph(character) = if character.clusters().len() == 1 { [#symbol(character)] } else if character == "" { [] } else { text(character) }

#let table-of(layout, rows) = {
  let aligned = rows.map(row => row.join($&$))
  if layout == "stack" {
    set align(center)
    aligned.join(linebreak())
  } else if layout == "aligned" {
    math.mat(delim: none, row-gap: 0.5em, ..aligned.map(row => (math.display(row),)))
  } else {
    let side = if layout == "cases" { left } else { center }
    math.mat(delim: none, align: side, column-gap: 1em, row-gap: 0.3em, ..rows)
  }
}

// The kinds whose arguments are all nodes.
#let of-nodes = (
  nothing: box,
  plain: body => body,
  blackboard: math.bb,
  upright: math.upright,
  italic: math.italic,
  bold: math.bold,
  upright-bold: body => math.upright(math.bold(body)),
  calligraphic: math.cal,
  script: math.scr,
  fraktur: math.frak,
  sans: body => math.upright(math.sans(body)),
  mono: math.mono,
  phantom: hide,
  overline: math.overline,
  underline: math.underline,
  cancel: math.cancel,
  boxed: body => box(stroke: 0.4pt, inset: 2pt, outset: (y: 2pt), math.equation(math.display(body))),
  overbrace: body => math.limits(math.overbrace(body)),
  underbrace: body => math.limits(math.underbrace(body)),
  limits: math.limits,
  nolimits: math.scripts,
  arrow: body => math.limits(math.stretch(body, size: 100% + 0.6em)),
  middle: math.mid,
  root: math.root,
  frac: math.frac,
  dfrac: (above, below) => math.display(math.frac(above, below)),
  tfrac: (above, below) => math.inline(math.frac(above, below)),
  nicefrac: math.frac.with(style: "skewed"),
  binom: math.binom,
  overset: (above, base) => math.attach(math.limits(base), t: above),
  underset: (below, base) => math.attach(math.limits(base), b: below),
  attach: (base, below, above) => math.attach(base, b: below, t: above),
)

#let build(node) = {
  if node == none { return none }
  if type(node) == str { return glyph(node) }
  let (kind, ..parts) = node
  if kind in of-nodes { return of-nodes.at(kind)(..parts.map(build)) }
  let (first, ..rest) = parts
  if kind == "row" {
    first.map(build).sum(default: [])
  } else if kind == "space" {
    h(first * 1em)
  } else if kind == "text" {
    let words = text(first)
    (roman: words, italic: math.italic(words), bold: math.bold(words)).at(rest.first())
  } else if kind == "function" {
    math.op(first, limits: rest.first())
  } else if kind == "operator" {
    math.op(build(first), limits: rest.first())
  } else if kind == "class" {
    math.class(first, build(rest.first()))
  } else if kind == "accent" {
    math.accent(build(first), rest.first())
  } else if kind == "big" {
    math.stretch(glyph(first), size: rest.first() * 1em)
  } else if kind == "fenced" {
    // An empty box stands for a missing delimiter, or the body's own end would be stretched.
    let fence(character) = if character == "" { box() } else { glyph(character) }
    math.lr(fence(first) + build(rest.first()) + fence(rest.last()))
  } else if kind == "table" {
    table-of(first, rest.first().map(row => row.map(build)))
  }
}

// One piece of a formula, in a box that is as tall as its ink.
#let piece(node, display) = box({
  set text(top-edge: "bounds", bottom-edge: "bounds")
  set par(leading: 0pt)
  let body = build(node)
  math.equation(box(math.equation(if display { math.display(body) } else { body })))
})
