//! One fight on one level. [`Round::tick`] has the order in which things happen.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Player, Result};

use crate::assets::Assets;
use crate::bomb::Bombs;
use crate::bot;
use crate::controls::Controls;
use crate::kinds::SCENERY;
use crate::knight::Knight;
use crate::ragdoll::Ragdolls;
use crate::rubble::Rubble;
use crate::sea::Sea;

/// How long a knight who was knocked out waits to come back.
const ABSENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Round {
    level: usize,
    pub knights: Vec<Knight>,
    pub bombs: Bombs,
    pub rubble: Rubble,
    pub ragdolls: Ragdolls,
    pub sea: Sea,
}

impl Round {
    /// It has no knights yet.
    pub fn new(assets: &Assets, level: usize) -> Result<(World, Self)> {
        let mut world = assets.levels[level].world.clone();
        let round = Self {
            level,
            knights: Vec::new(),
            bombs: Bombs::default(),
            rubble: Rubble::default(),
            ragdolls: Ragdolls::default(),
            sea: Sea::new(&mut world, assets.levels[level].sea)?,
        };
        Ok((world, round))
    }

    pub fn enlist(&mut self, world: &mut World, assets: &Assets, player: Player) -> Result<()> {
        let mut knight = Knight::new(player);
        knight.enter(world, assets.levels[self.level].starts[player.index()])?;
        self.knights.push(knight);
        Ok(())
    }

    pub fn hand_to_computer(&mut self, player: Player) {
        if let Some(knight) = self.knight_mut(player) {
            knight.is_computer = true;
        }
    }

    pub fn survivors(&self) -> impl Iterator<Item = Player> {
        let survivors = self.knights.iter().filter(|knight| knight.lives > 0);
        survivors.map(|knight| knight.player)
    }

    /// Before and after the fight the world goes on, but nobody acts or is hurt.
    pub fn tick(&mut self, tick: &mut Tick, assets: &Assets, is_fight: bool) -> Result<()> {
        self.sea.splash(tick, assets)?;
        self.rubble.shatter_fallen_blocks(tick, assets)?;
        self.move_knights(tick, assets, is_fight)?;
        for blast in self.bombs.burn_fuses(tick)? {
            blast.show(tick, assets)?;
            blast.wreck(tick, assets, &mut self.rubble, &mut self.bombs)?;
            blast.throw_all(tick.world, self.ragdolls.parts())?;
            if is_fight {
                blast.hit(tick, &mut self.knights)?;
            }
        }
        if is_fight {
            self.sea.drown(tick, &mut self.knights)?;
            self.knock_out(tick, assets)?;
        }
        self.sea.rise(tick.world, is_fight)?;
        self.bring_back(tick.world, assets)?;
        self.rubble.clear_oldest(tick.world)
    }

    fn move_knights(&mut self, tick: &mut Tick, assets: &Assets, is_fight: bool) -> Result<()> {
        for index in 0..self.knights.len() {
            let knight = &self.knights[index];
            let controls = if !is_fight {
                Controls::default()
            } else if knight.is_computer {
                bot::decide(tick.world, knight, self)?
            } else {
                Controls::read(tick.input, knight.player)?
            };
            self.knights[index].act(tick, assets, controls, &mut self.bombs)?;
        }
        Ok(())
    }

    /// Turns each knight who has no health left into a ragdoll.
    fn knock_out(&mut self, tick: &mut Tick, assets: &Assets) -> Result<()> {
        let mut scorers = Vec::new();
        for knight in self.knights.iter_mut().filter(|it| it.health <= 0.0) {
            let Some(id) = knight.body.take() else {
                continue;
            };
            let body = tick.world.body(id)?;
            let (place, velocity) = (body.position(), body.velocity());
            let figure = assets.figures[knight.player.index()].facing(knight.facing);
            tick.world.remove(id)?;
            self.ragdolls.add(tick.world, &figure, place, velocity)?;
            tick.play(&assets.sounds.knockout).at(place);
            knight.lives -= 1;
            knight.returns_at = tick.world.time() + ABSENCE;
            scorers.extend(knight.last_hit_by);
        }
        for scorer in scorers {
            if let Some(knight) = self.knight_mut(scorer) {
                knight.knockouts += 1;
            }
        }
        Ok(())
    }

    fn bring_back(&mut self, world: &mut World, assets: &Assets) -> Result<()> {
        for index in 0..self.knights.len() {
            let knight = &self.knights[index];
            if knight.body.is_none() && knight.lives > 0 && world.time() >= knight.returns_at {
                let start = self.safest(world, &assets.levels[self.level].starts)?;
                self.knights[index].enter(world, start)?;
            }
        }
        Ok(())
    }

    /// The start that is farthest from every knight, of those that still have dry ground below.
    fn safest(&self, world: &World, starts: &[Vec2]) -> Result<Vec2> {
        let (mut best, mut best_score) = (starts[0], (false, 0.0));
        for &start in starts {
            let mut room = f32::INFINITY;
            for body in self.knights.iter().filter_map(|knight| knight.body) {
                room = room.min(world.body(body)?.position().distance(start));
            }
            let score = (self.is_over_land(world, start)?, room);
            if score > best_score {
                (best, best_score) = (start, score);
            }
        }
        Ok(best)
    }

    pub fn is_over_land(&self, world: &World, point: Vec2) -> Result<bool> {
        let water = point.with_y(self.sea.surface(world)?);
        Ok(point.y > water.y && world.cast_ray(point, water, SCENERY)?.is_some())
    }

    fn knight_mut(&mut self, player: Player) -> Option<&mut Knight> {
        self.knights.iter_mut().find(|it| it.player == player)
    }
}
