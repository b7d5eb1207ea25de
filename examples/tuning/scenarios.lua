-- What must hold of the guard. A pair means every value between; an input left out means any.
return {
  {
    name = "runs when nearly dead",
    given = { health = { 0, 15 }, distance = { 0, 8 } },
    expect = "flee",
  },
  {
    name = "fights when healthy",
    given = { health = { 50, 100 }, distance = { 0, 20 } },
    expect = "attack",
  },
  { name = "keeps potions when well", given = { health = { 70, 100 } }, avoid = "drink" },
}
