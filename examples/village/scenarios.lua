return {
  { brain = "guard", given = { health = { 0, 40 }, danger = { 0.5, 1 } }, expect = "flee" },
  { brain = "villager", given = { thirst = { 6, 10 }, danger = 0 }, expect = "make tea" },
}
