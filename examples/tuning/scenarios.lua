return {
  { name = "runs when hurt", given = { health = { 0, 15 }, distance = { 0, 8 } }, expect = "flee" },
  { name = "fights", given = { health = { 50, 100 }, distance = { 0, 20 } }, expect = "attack" },
  { name = "saves potions", given = { health = { 70, 100 } }, avoid = "drink" },
}
