// Making the seats and the cards of a game.

const SHORT_NAME = 9; // A small seat has room for this many letters.
const SHORT_FACES = { Knave: "Kv", Knight: "Kt", Joker: "★" };

let seats, names, dealt;

function seatPlayers(called, colours, hands, cardNames) {
  const short = shortNames(called);
  names = called;
  dealt = hands.map((hand, seat) => hand.map((demand, place) => newCard(demand, cardNames[seat][place])));
  seats = names.map((name, number) => {
    const seat = copyOf("#a-seat");
    seat.style.setProperty("--colour", colours[number]);
    seat.setAttribute("aria-label", name);
    write(".name", name, seat);
    Object.assign(find(".short-name", seat), { textContent: short[number], title: name });
    return seat;
  });
  const [far, near] = findAll(".side");
  const half = Math.ceil(seats.length / 2);
  far.replaceChildren(...seats.slice(0, half));
  near.replaceChildren(...seats.slice(half));
}

/** `name` is as in "Queen of hearts" or, where the suit is not known, "7". */
function newCard(demand, name) {
  const [face, suit] = name.split(" of ");
  const corner = Number(face) ? face : (SHORT_FACES[face] ?? face[0]);
  const card = copyOf("#a-card");
  card.setAttribute("aria-label", `${suit ? "the" : /^[A8]/.test(name) ? "an" : "a"} ${name}`);
  for (const icon of findAll("svg", card)) {
    if (suit) find("use", icon).setAttribute("href", `#${suit}`);
    else icon.remove();
  }
  find(".corner", card).prepend(corner);
  if (suit) card.classList.add(suit);
  else write(".pip", corner, card);
  if (demand) write(".demand", `+${demand}`, card);
  else find(".demand", card).remove();
  return card;
}

/** Cut long names down for small seats, keeping the letters that tell them apart. */
function shortNames(called) {
  const spelt = called.map((name) => [...name]);
  const cut = spelt.map((name) => {
    if (name.length <= SHORT_NAME) return name;
    const sharedWith = (other) => [...name, null].findIndex((letter, place) => letter !== other[place]);
    const shared = Math.max(...spelt.filter((other) => other !== name).map(sharedWith));
    if (shared < SHORT_NAME - 1) return [...name.slice(0, SHORT_NAME - 1), "…"];
    return [...name.slice(0, 4), "…", ...name.slice(0, shared + 4).slice(-4)];
  });
  const texts = cut.map((name) => name.join(""));
  const isAlone = (text) => texts.indexOf(text) === texts.lastIndexOf(text);
  return texts.map((text, seat) => (isAlone(text) ? text : `${cut[seat].slice(0, 4).join("")}… #${seat + 1}`));
}
