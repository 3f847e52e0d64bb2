// The graph under the slider: each player is a band as thick as their hand.

const GRAPH_COLUMNS = 1600;
const GRAPH_HEIGHT = 208;

const percentOfGame = (moment) => `${(100 * moment) / moves.length}%`;

function drawGraph() {
  const canvas = Object.assign(find("#graph"), { width: GRAPH_COLUMNS, height: GRAPH_HEIGHT });
  const pen = canvas.getContext("2d");
  const colours = seats.map((seat) => getComputedStyle(seat).getPropertyValue("--colour"));
  const table = new Table();
  for (let column = 0; column < GRAPH_COLUMNS; column++) {
    const { hands } = table.at(Math.round((moves.length * column) / (GRAPH_COLUMNS - 1)));
    // The pile is nobody's yet, so the bands share the height by the cards in hand.
    const cardHeight = GRAPH_HEIGHT / hands.reduce((cards, hand) => cards + hand.length, 0);
    let top = 0;
    hands.forEach((hand, seat) => {
      pen.fillStyle = colours[seat];
      pen.fillRect(column, top, 1, hand.length * cardHeight);
      top += hand.length * cardHeight;
    });
  }
  find("#cycle").style.left = percentOfGame(cycleStart);
}

/** The graph would give the result away, so it shows only up to a moment. */
function uncoverGraph(moment) {
  find("#graph").style.setProperty("--uncovered", percentOfGame(moment));
  find("#cycle").hidden = !loops || moment < moves.length;
}
