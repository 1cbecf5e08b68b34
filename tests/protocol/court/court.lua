function kick(hero)
  hero.owner.vars.kicks = hero.owner.vars.kicks + 1
  match:add_score(1)
  world.spawn("ball", {
    position = hero.position + vec(0, 1),
    velocity = vec(4 * world.random(), 3),
    lifetime = 0.5,
  })
end
