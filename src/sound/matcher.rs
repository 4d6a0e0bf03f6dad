//! Keeps the sounds of ticks that are guessed, and then run again, from playing twice.
//!
//! A correction often moves an impact by a tick or two, which gives its sound another id. So a sound
//! is known by its clip and roughly its tick, and the mixer gets ids of the matcher's own.

use std::time::Duration;

use super::order::{Change, Order, VoiceId};
use super::{Loops, Sound};

/// How quickly a sound that never happened is faded out.
const FADE: Duration = Duration::from_millis(60);
/// Above so many, the older half of the aliases is forgotten, apart from those of loops.
const MOST_ALIASES: usize = 1024;

#[derive(Debug)]
pub(crate) struct SoundMatcher {
    /// By how many ticks a correction usually moves a sound, and by how many it can.
    usual_shift: u64,
    greatest_shift: u64,
    heard: Vec<Heard>,
    /// The id that the game has for a voice, and the mixer's. The newest come last.
    aliases: Vec<(VoiceId, VoiceId)>,
    voices: usize,
    /// The loops that the mixer has been told to play.
    loops: Loops,
}

#[derive(Debug)]
struct Heard {
    voice: VoiceId,
    sound: Sound,
    tick: u64,
    standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    /// As far as is known, it happened.
    Sure,
    /// Its tick has been corrected, and no tick has played it since.
    Doubted,
    /// It was doubted for so long that it has been faded out.
    Faded,
}

impl SoundMatcher {
    pub(crate) fn new(usual_shift: u64, greatest_shift: u64) -> Self {
        Self {
            usual_shift,
            greatest_shift,
            heard: Vec::new(),
            aliases: Vec::new(),
            voices: 0,
            loops: Loops::default(),
        }
    }

    /// The ticks from this one on are about to run again.
    pub(crate) fn doubt_from(&mut self, tick: u64) {
        let later = self
            .heard
            .iter_mut()
            .filter(|it| it.tick >= tick && it.standing == Standing::Sure);
        later.for_each(|heard| heard.standing = Standing::Doubted);
    }

    /// Adds to `out` those of the `orders` of `tick` that the mixer has yet to carry out.
    pub(crate) fn pass(
        &mut self,
        tick: u64,
        is_rerun: bool,
        orders: &[Order],
        out: &mut Vec<Order>,
    ) {
        let first = out.len();
        for order in orders {
            match order {
                Order::Start(id, sound) => out.extend(self.start(tick, is_rerun, *id, sound)),
                Order::Change(id, change) => {
                    out.extend(self.alias(*id).map(|it| Order::Change(it, *change)))
                }
                Order::MixSettings(_) | Order::Seek | Order::Restore(..) => {}
                #[cfg(feature = "speaker")]
                Order::Replace(_) => {}
            }
        }
        self.loops.follow(&out[first..]);
    }

    fn start(&mut self, tick: u64, is_rerun: bool, id: VoiceId, sound: &Sound) -> Option<Order> {
        let is_near = |it: &&mut Heard| match it.standing {
            Standing::Sure => false,
            Standing::Doubted if is_rerun => it.tick.abs_diff(tick) <= self.greatest_shift,
            Standing::Doubted | Standing::Faded => it.tick.abs_diff(tick) <= self.usual_shift,
        };
        let alike = self
            .heard
            .iter_mut()
            .filter(is_near)
            .filter(|it| it.sound.is_like(sound));
        if let Some(heard) = alike.min_by_key(|it| it.tick.abs_diff(tick)) {
            (heard.tick, heard.standing) = (tick, Standing::Sure);
            self.aliases.push((id, heard.voice));
            return None;
        }
        let (voice, sound) = (self.new_alias(id), sound.clone());
        self.heard.push(Heard {
            voice,
            sound: sound.clone(),
            tick,
            standing: Standing::Sure,
        });
        Some(Order::Start(voice, sound))
    }

    /// Adds the orders that leave just `wanted` playing, whichever ticks ran again or ran unheard.
    pub(crate) fn match_loops(&mut self, wanted: &Loops, out: &mut Vec<Order>) {
        let wanted = wanted.renamed(|id| self.alias(id).unwrap_or_else(|| self.new_alias(id)));
        wanted.change_from(&self.loops, out);
        self.loops = wanted;
    }

    /// Fades what has not happened by the `present` tick, and forgets what no correction can reach now
    /// that the ticks up to `confirmed` are final.
    pub(crate) fn settle(&mut self, present: u64, confirmed: u64, out: &mut Vec<Order>) {
        for heard in &mut self.heard {
            let is_overdue =
                heard.tick + self.usual_shift <= present && !self.loops.has(heard.voice);
            if heard.standing == Standing::Doubted && is_overdue {
                heard.standing = Standing::Faded;
                let fade = [
                    Change::Volume {
                        to: 0.0,
                        over: FADE,
                    },
                    Change::Stop,
                ];
                out.extend(fade.map(|change| Order::Change(heard.voice, change)));
            }
        }
        self.heard
            .retain(|it| it.tick + self.greatest_shift > confirmed);
        if self.aliases.len() > MOST_ALIASES {
            let mut older = self.aliases.len() - MOST_ALIASES / 2;
            self.aliases.retain(|(_, voice)| {
                older = older.saturating_sub(1);
                older == 0 || self.loops.has(*voice)
            });
        }
    }

    /// What the mixer plays, as a state has it for a seek.
    pub(crate) fn into_loops(self) -> Loops {
        self.loops
    }

    fn alias(&self, id: VoiceId) -> Option<VoiceId> {
        self.aliases
            .iter()
            .rfind(|(known, _)| *known == id)
            .map(|(_, voice)| *voice)
    }

    fn new_alias(&mut self, id: VoiceId) -> VoiceId {
        self.voices += 1;
        let voice = VoiceId {
            index: self.voices,
            ..id
        };
        self.aliases.push((id, voice));
        voice
    }
}
