//! The character controller, with a round and with a square outline.

use crate::rig::*;
use tickframe::Stride;
use tickframe::prelude::*;

/// A character two metres tall.
struct Hero {
    rig: Rig,
    id: BodyId,
    character: Character,
}

impl Hero {
    fn tick(&mut self, run: f32, jump: Option<f32>) -> Stride {
        let fall = self.stride().velocity.y - 30.0 * DT;
        let velocity = vec2(run, jump.unwrap_or(fall));
        self.rig.edit(self.id).walk(self.character, velocity);
        self.rig.run(1);
        self.stride()
    }

    fn go(&mut self, run: f32, ticks: u32) {
        for _ in 0..ticks {
            self.tick(run, None);
        }
    }

    #[track_caller]
    fn go_grounded(&mut self, run: f32, ticks: u32) {
        for _ in 0..ticks {
            assert!(
                self.tick(run, None).ground.is_some(),
                "in the air at {}",
                self.feet()
            );
        }
    }

    fn stride(&self) -> Stride {
        self.rig.body(self.id).stride()
    }

    fn feet(&self) -> Vec2 {
        self.rig.at(self.id) - Vec2::Y
    }
}

/// Runs `test` for each outline, with the hero landed at the origin among `level`.
fn with_heroes(level: &[Body], test: impl Fn(&mut Hero, &[BodyId])) {
    for outline in [Shape::capsule(1.2, 0.4), Shape::rect(0.8, 2.0)] {
        println!("{outline:?}");
        let mut rig = Rig::new();
        let ids: Vec<BodyId> = level.iter().map(|body| rig.spawn(body.clone())).collect();
        let id = rig.spawn(Body::kinematic(outline).at(0.0, 1.3));
        let character = Character::new();
        let mut hero = Hero { rig, id, character };
        hero.go(0.0, 20);
        test(&mut hero, &ids);
    }
}

fn slab(left: f32, right: f32, top: f32) -> Body {
    Body::fixed(Shape::rect(right - left, 4.0)).at(left.midpoint(right), top - 2.0)
}

fn floor() -> Body {
    slab(-100.0, 100.0, 0.0)
}

/// A slope from x = 2 up to a plateau 3 metres high.
fn hill(degrees: f32) -> [Vec2; 4] {
    let top = 2.0 + 3.0 / degrees.to_radians().tan();
    [
        vec2(2.0, 0.0),
        vec2(top, 3.0),
        vec2(30.0, 3.0),
        vec2(30.0, 0.0),
    ]
}

#[test]
fn only_the_last_walk_of_a_tick_counts() {
    let mut rig = Rig::new();
    rig.floor();
    let hero = rig.spawn(Body::kinematic(Shape::capsule(0.8, 0.4)).at(0.0, 0.81));
    let block = rig.spawn(block().at(0.92, 0.5));
    for _ in 0..60 {
        (rig.edit(hero).walk(Character::new(), vec2(4.0, 0.0))).walk(Character::new(), Vec2::ZERO);
        rig.run(1);
    }
    assert_near(rig.at(block).x, 0.92, 0.001);
}

#[test]
fn a_standing_character_is_still_and_falls_asleep() {
    with_heroes(&[floor()], |hero, level| {
        let start = hero.feet();
        hero.go_grounded(0.0, 60);
        assert_eq!(hero.feet(), start);
        assert_at(start, Vec2::ZERO, 0.015);
        assert!(hero.rig.body(hero.id).is_asleep());
        assert_eq!(hero.stride().ground.unwrap().body, level[0]);
        assert_eq!(hero.rig.edges(hero.id, level[0]), [true]);
    });
}

#[test]
fn a_character_does_not_catch_on_the_seams_of_tiles_or_chains() {
    let tiles: Vec<Body> = (-30..30)
        .map(|x| slab(x as f32, x as f32 + 1.0, 0.0))
        .collect();
    let chain = Body::fixed(Shape::chain((-30..30).map(|x| vec2(x as f32, 0.0))));
    for level in [tiles, vec![chain], vec![floor()]] {
        with_heroes(&level, |hero, _| {
            hero.character = Character::new().step_height(0.0);
            for speed in [0.3, 7.0, -13.0] {
                for _ in 0..120 {
                    let before = hero.feet();
                    hero.go_grounded(speed, 1);
                    assert_at(hero.feet(), before + vec2(speed * DT, 0.0), 0.003);
                }
            }
        });
    }
}

#[test]
fn a_character_walks_up_and_down_a_slope_and_stands_on_it() {
    for slope in [Shape::polygon(hill(40.0)), Shape::chain(hill(40.0))] {
        with_heroes(&[floor(), Body::fixed(slope)], |hero, _| {
            hero.go_grounded(4.0, 60);
            let halfway = hero.feet();
            hero.go_grounded(0.0, 60);
            assert_at(hero.feet(), halfway, 0.01);
            hero.go_grounded(4.0, 60);
            assert_at(hero.feet(), vec2(8.0, 3.0), 0.05);
            hero.go_grounded(-8.0, 60);
            assert_at(hero.feet(), Vec2::ZERO, 0.05);
        });
    }
}

#[test]
fn a_steep_slope_stops_a_character_and_sheds_one_that_jumps_onto_it() {
    with_heroes(
        &[floor(), Body::fixed(Shape::polygon(hill(60.0)))],
        |hero, _| {
            hero.go_grounded(4.0, 90);
            assert!(
                hero.feet().x < 2.0 && hero.feet().y < 0.02,
                "{}",
                hero.feet()
            );
            hero.tick(4.0, Some(9.0));
            hero.go(4.0, 90);
            assert!(
                hero.feet().y < 0.02 && hero.stride().ground.is_some(),
                "{}",
                hero.feet()
            );
        },
    );
}

#[test]
fn a_character_climbs_low_steps_at_any_speed_and_is_stopped_by_a_high_one() {
    let stair = |at: u8| slab(1.0 + 0.6 * f32::from(at), 20.0, 0.25 * f32::from(at));
    let mut level: Vec<Body> = (1..=4).map(stair).collect();
    level.extend([floor(), slab(6.0, 20.0, 1.4)]);
    for speed in [0.8, 3.0, 9.0] {
        with_heroes(&level, |hero, level| {
            hero.go_grounded(speed, (480.0 / speed) as u32);
            assert_at(hero.feet(), vec2(5.6, 1.0), 0.03);
            assert_eq!(hero.stride().obstacle.unwrap().body, level[5]);
            assert_eq!(hero.stride().velocity, Vec2::ZERO);
            hero.go_grounded(-speed, (360.0 / speed) as u32);
            assert_near(hero.feet().y, 0.0, 0.02);
        });
    }
}

#[test]
fn a_character_falls_off_a_ledge_that_is_too_deep_to_snap_down() {
    with_heroes(
        &[slab(-2.0, 2.0, 0.0), slab(-20.0, 20.0, -2.0)],
        |hero, _| {
            hero.go(4.0, 42);
            assert!(hero.stride().ground.is_none() && hero.feet().y > -1.5);
            hero.go(4.0, 48);
            assert_at(hero.feet(), vec2(6.0, -2.0), 0.05);
        },
    );
}

#[test]
fn a_ceiling_ends_a_jump_and_a_wall_of_tiles_does_not() {
    let brick = |y| Body::fixed(Shape::rect(1.0, 0.5)).at(1.0, y as f32 * 0.5);
    let mut level: Vec<Body> = (0..12).map(brick).collect();
    level.extend([floor(), slab(-9.0, 9.0, 8.0)]);
    with_heroes(&level, |hero, _| {
        hero.go(4.0, 10);
        hero.tick(4.0, Some(15.0));
        let mut ticks = 1;
        while hero.tick(4.0, None).velocity.y > 0.01 {
            ticks += 1;
        }
        assert_at(hero.feet(), vec2(0.1, 2.0), 0.03);
        assert!(ticks <= 10);
        hero.go(4.0, 30);
        assert_near(hero.feet().y, 0.0, 0.02);
    });
}

#[test]
fn a_character_jumps_up_through_a_one_way_platform_lands_on_it_and_drops_through() {
    let line = Shape::chain([vec2(-3.0, 0.1), vec2(0.1, 0.1), vec2(3.0, 0.1)]);
    for shape in [Shape::rect(6.0, 0.2), line] {
        let ledge = Body::fixed(shape).at(0.0, 2.4).one_way(true);
        with_heroes(&[floor(), ledge], |hero, level| {
            hero.tick(0.0, Some(11.0));
            hero.go(0.0, 60);
            assert_near(hero.feet().y, 0.0, 0.02);
            hero.tick(0.0, Some(14.0));
            hero.go(0.0, 60);
            assert_at(hero.feet(), vec2(0.0, 2.5), 0.02);
            assert_eq!(hero.stride().ground.unwrap().body, level[1]);
            hero.character = Character::new().drop_through(true);
            hero.go(0.0, 6);
            hero.character = Character::new();
            hero.go(0.0, 40);
            assert_near(hero.feet().y, 0.0, 0.02);
        });
    }
}

#[test]
fn a_lift_carries_a_character_up_down_and_sideways() {
    for one_way in [false, true] {
        let lift = Body::kinematic(Shape::rect(3.0, 0.4))
            .at(0.0, -0.2)
            .one_way(one_way);
        with_heroes(&[lift], |hero, level| {
            let lift = level[0];
            for velocity in [
                vec2(0.0, 6.0),
                vec2(0.0, -25.0),
                vec2(5.0, 0.0),
                vec2(-3.0, 3.0),
            ] {
                for tick in 0..60 {
                    if tick < 30 {
                        hero.rig.edit(lift).set_velocity(velocity);
                    } else {
                        let next = hero.rig.at(lift) + velocity * DT;
                        hero.rig.edit(lift).move_to(next);
                    }
                    hero.go_grounded(0.0, 1);
                    assert_at(hero.feet(), hero.rig.at(lift) + vec2(0.0, 0.2), 0.02);
                }
            }
        });
    }
}

#[test]
fn a_rising_lift_catches_a_falling_character() {
    for one_way in [false, true] {
        let lift = Body::kinematic(Shape::rect(3.0, 0.2))
            .at(0.0, -8.0)
            .velocity(0.0, 8.0);
        with_heroes(&[lift.one_way(one_way)], |hero, level| {
            hero.go(0.0, 40);
            assert_at(hero.feet(), hero.rig.at(level[0]) + vec2(0.0, 0.1), 0.02);
        });
    }
}

#[test]
fn a_moving_wall_pushes_a_character_along() {
    let wall = Body::kinematic(Shape::rect(1.0, 3.0))
        .at(-2.0, 1.5)
        .velocity(2.0, 0.0);
    with_heroes(&[floor(), wall], |hero, level| {
        hero.go_grounded(0.0, 100);
        assert_at(hero.feet(), vec2(hero.rig.at(level[1]).x + 0.9, 0.0), 0.03);
    });
}

#[test]
fn a_character_pushes_a_light_box_and_not_a_heavy_one() {
    for (density, moves) in [(1.0, true), (100.0, false)] {
        with_heroes(
            &[floor(), block().at(2.0, 0.5).density(density)],
            |hero, level| {
                hero.go_grounded(3.0, 120);
                let block = hero.rig.at(level[1]);
                assert_at(block, vec2(if moves { 6.7 } else { 2.0 }, 0.5), 0.3);
                assert_near(hero.feet().x, block.x - 0.9, 0.1);
            },
        );
    }
}

#[test]
fn a_character_stands_on_a_box_without_disturbing_it() {
    with_heroes(
        &[slab(-9.0, 9.0, -1.0), block().at(0.0, -0.5)],
        |hero, level| {
            hero.go_grounded(0.0, 120);
            assert_at(hero.feet(), Vec2::ZERO, 0.03);
            assert!(hero.rig.body(level[1]).is_asleep());
        },
    );
}

#[test]
fn a_character_walks_through_sensors_and_other_layers() {
    let post = |x| Body::fixed(Shape::rect(0.5, 9.0)).at(x, 0.0);
    let ghost = post(4.0).layers(Layers::DEFAULT, Layers::NONE);
    with_heroes(&[floor(), post(2.0).sensor(true), ghost], |hero, level| {
        hero.go_grounded(6.0, 60);
        assert_near(hero.feet().x, 6.0, 0.01);
        assert_eq!(hero.rig.edges(hero.id, level[1]), [true, false]);
    });
}

#[test]
fn a_character_walks_on_a_long_floor_as_on_a_short_one() {
    for length in [50.0, 250.0, 500.0, 1000.0, 2000.0] {
        // The hero starts off the middle, where the errors of the two ends would cancel.
        let (left, right) = (vec2(-0.3 * length, 0.0), vec2(0.7 * length, 0.0));
        let floors = [
            Collider::new(Shape::rect(length, 1.0)).at(0.2 * length, -0.5),
            Shape::polygon([left, right, right - Vec2::Y, left - Vec2::Y]).into(),
            Shape::chain([left, right]).into(),
        ];
        for (floor, tilt) in floors.iter().flat_map(|f| [(f, 0.0), (f, 0.2)]) {
            println!("{floor:?} at {tilt}");
            with_heroes(&[Body::fixed(floor.clone()).angle(tilt)], |hero, _| {
                let start = hero.feet();
                for speed in [6.0, 0.0, -11.0] {
                    for _ in 0..90 {
                        let before = hero.feet().x;
                        hero.go_grounded(speed, 1);
                        let gone = hero.feet() - start;
                        assert_near(hero.feet().x - before, speed * DT, 0.003);
                        assert_near(gone.y, gone.x * f32::tan(tilt), 0.006);
                    }
                }
            });
        }
    }
}

#[test]
fn a_character_wedged_between_steep_slopes_stands_and_can_jump() {
    for degrees in [[60.0, 60.0], [55.0, 80.0], [85.0, 85.0], [90.0, 65.0_f32]] {
        let [left, right] = degrees.map(|angle| Vec2::from_angle(angle.to_radians()) * 20.0);
        let (left, bottom) = (vec2(-left.x, left.y), vec2(-0.45, -6.0));
        let bank = |top: Vec2, x: f32| Shape::polygon([Vec2::ZERO, top, vec2(x, 0.0)]);
        let levels = [
            vec![Shape::chain([left, Vec2::ZERO, right])],
            vec![bank(left, -20.0), bank(right, 20.0)],
            vec![Shape::polygon([
                left,
                Vec2::ZERO,
                right,
                vec2(30.0, -1.0),
                vec2(-30.0, -1.0),
            ])],
        ];
        for level in levels {
            println!("{level:?}");
            let level: Vec<Body> = (level.into_iter())
                .map(|shape| Body::fixed(shape).pose(bottom))
                .collect();
            with_heroes(&level, |hero, _| {
                hero.go(0.0, 90);
                let rest = hero.feet();
                for run in [0.0, 3.0, -3.0] {
                    hero.go_grounded(run, 20);
                    assert_at(hero.feet(), rest, 0.1);
                }
                hero.tick(0.0, Some(12.0));
                hero.go(0.0, 23);
                assert_near(hero.feet().y - rest.y, 2.5, 0.1);
            });
        }
    }
}

#[test]
fn one_steep_slope_is_never_ground() {
    let slope = Body::fixed(Shape::rect(100.0, 1.0))
        .at(0.0, -3.0)
        .angle(1.0);
    with_heroes(&[slope], |hero, _| {
        for _ in 0..40 {
            assert_eq!(hero.tick(0.0, None).ground, None);
        }
        assert!(hero.stride().obstacle.is_some());
    });
}

#[test]
fn a_conveyor_carries_a_character_at_its_speed() {
    let line = Shape::chain((-20..20).map(|x| vec2(x as f32, 0.1)));
    for shape in [Shape::rect(40.0, 0.2), line] {
        for (tilt, speed) in [(0.0, 2.0), (0.0, -3.0), (0.4, 2.0)] {
            let belt = Body::fixed(shape.clone()).at(0.0, -0.2).angle(tilt);
            with_heroes(&[belt.surface_speed(speed)], |hero, _| {
                let (start, along) = (hero.feet(), Vec2::from_angle(tilt) * speed);
                hero.go_grounded(0.0, 60);
                assert_at(hero.feet(), start + along, 0.01);
                assert_eq!(hero.stride().velocity, Vec2::ZERO);
                hero.go_grounded(-along.x, 60);
                assert_at(hero.feet(), start + along, 0.01);
            });
        }
    }
}

#[test]
fn a_conveyor_does_not_carry_a_character_into_a_wall_of_its_own_body() {
    let wall = Collider::new(Shape::rect(0.1, 4.0)).at(2.05, 2.0);
    let belt = Collider::new(Shape::rect(20.0, 1.0)).at(0.0, -0.5);
    let level = Body::fixed(wall).with(belt.surface_speed(4.0));
    with_heroes(&[level], |hero, _| {
        hero.go_grounded(0.0, 90);
        assert_at(hero.feet(), vec2(1.6, 0.0), 0.02);
    });
}

#[test]
fn a_lift_that_comes_down_crushes_a_character_and_leaves_it_on_the_floor() {
    let line = Body::fixed(Shape::chain([vec2(-50.0, 0.0), vec2(50.0, 0.0)]));
    let sheet = Body::fixed(Shape::rect(100.0, 0.02)).at(0.0, -0.01);
    let halted = Body::kinematic(Shape::rect(100.0, 0.02)).at(0.0, -0.01);
    for ground in [floor(), line, sheet.clone(), sheet.one_way(true), halted] {
        for speed in [0.5, 4.0, 30.0] {
            let lift = Body::kinematic(Shape::rect(8.0, 4.0)).at(0.0, 4.5);
            with_heroes(&[ground.clone(), lift], |hero, level| {
                for (velocity, end) in [(-speed, 1.0), (speed, 2.5)] {
                    hero.rig.edit(level[1]).set_velocity(vec2(0.0, velocity));
                    let underside = |hero: &Hero| hero.rig.at(level[1]).y - 2.0;
                    while (end - underside(hero)) * velocity > 0.0 {
                        hero.go_grounded(0.0, 1);
                        assert_at(hero.feet(), vec2(0.0, 0.01), 0.0101);
                        if (underside(hero) - 2.0).abs() > 0.03 {
                            assert_eq!(hero.stride().crushed, underside(hero) < 2.0);
                        }
                    }
                }
            });
        }
    }
}

#[test]
fn a_wall_crushes_a_character_against_a_thin_one_and_passes_on() {
    let thin = Body::fixed(Shape::chain([vec2(2.0, 0.0), vec2(2.0, 9.0)]));
    for speed in [1.0, 12.0] {
        let press = Body::kinematic(Shape::rect(1.0, 8.0)).at(-1.0, 4.0);
        with_heroes(&[floor(), thin.clone(), press], |hero, level| {
            hero.rig.edit(level[2]).set_velocity(vec2(speed, 0.0));
            let mut first_crushed_at = None;
            while hero.rig.at(level[2]).x < 4.0 {
                if hero.tick(0.0, None).crushed {
                    first_crushed_at.get_or_insert(hero.rig.at(level[2]).x + 0.5);
                }
                assert!(hero.feet().x <= 1.6 && hero.feet().y >= 0.0);
            }
            assert_near(first_crushed_at.unwrap(), 1.2, speed * DT + 0.02);
            assert!(!hero.stride().crushed);
        });
    }
}

#[test]
fn a_rising_lift_crushes_a_character_against_a_thin_ceiling() {
    let ceiling = Body::fixed(Shape::chain([vec2(-9.0, 3.0), vec2(9.0, 3.0)]));
    let lift = Body::kinematic(Shape::rect(8.0, 4.0)).at(0.0, -2.0);
    with_heroes(&[ceiling, lift], |hero, level| {
        hero.rig.edit(level[1]).set_velocity(vec2(0.0, 2.0));
        hero.go(0.0, 60);
        assert_at(hero.feet(), vec2(0.0, 1.0), 0.02);
        assert!(hero.stride().crushed);
    });
}

#[test]
fn a_wall_pushes_a_character_up_a_slope_without_crushing_it() {
    let wall = Body::kinematic(Shape::rect(1.0, 20.0)).at(-1.0, 0.0);
    let level = [floor(), Body::fixed(Shape::chain(hill(45.0))), wall];
    with_heroes(&level, |hero, level| {
        hero.rig.edit(level[2]).set_velocity(vec2(9.0, 0.0));
        for _ in 0..60 {
            assert!(!hero.tick(0.0, None).crushed, "at {}", hero.feet());
        }
        assert_at(hero.feet(), vec2(8.9, 3.0), 0.03);
    });
}

#[test]
fn a_character_placed_inside_the_floor_comes_out_on_top() {
    with_heroes(&[floor()], |hero, _| {
        hero.rig.edit(hero.id).teleport(vec2(0.0, -0.5));
        assert!(!hero.tick(0.0, None).crushed);
        assert_at(hero.feet(), Vec2::ZERO, 0.02);
    });
}
