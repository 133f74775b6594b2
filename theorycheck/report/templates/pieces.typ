// Each piece of a formula on a page of its own, for the HTML report.
#import "formula.typ": piece

#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(size: 10pt)

// The page is padded until the formula's axis is in its middle, so that pieces line up by centring.
#let centred(body) = context {
  let pole = 10000pt
  let depth = measure([#body#box(height: pole)]).height - pole
  let below = depth + 2.5pt
  let above = measure(body).height - below
  pad(top: calc.max(below - above, 0pt), bottom: calc.max(above - below, 0pt), body)
}

#for (node, display) in json(bytes(sys.inputs.data)) {
  page(centred(piece(node, display)))
}
