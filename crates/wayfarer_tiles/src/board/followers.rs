//! Characters who walk in a line behind the player.

use wayfarer_core::Heading;

use super::{Board, Goal, MapCharacter, PLAYER};

impl Board {
    /// Those who follow the player, nearest first.
    pub fn followers(&self) -> impl Iterator<Item = &MapCharacter> {
        self.characters().iter().filter(|it| it.is_follower())
    }

    /// Puts the followers on the player's tile, from where they fall into line.
    pub(super) fn gather_followers(&mut self) {
        let (tile, facing) = (self.player().tile(), self.player().facing);
        for at in PLAYER + 1..self.state.characters.len() {
            if self.state.characters[at].is_follower() {
                self.jump(at, tile);
                self.state.characters[at].facing = facing;
            }
        }
    }

    /// Whom the follower at `at` walks behind.
    pub(super) fn leader_of(&self, at: usize) -> &MapCharacter {
        let earlier = self.state.characters[..at].iter();
        earlier
            .rev()
            .find(|it| it.is_follower())
            .unwrap_or(self.player())
    }

    /// The step that keeps a follower up with its leader. It goes wherever the leader has gone, even
    /// over a ledge. One that has no way there joins the leader at once.
    pub(super) fn keep_up(&mut self, at: usize) -> Option<Heading> {
        let (tile, leader) = (self.state.characters[at].tile, self.leader_of(at));
        let (trail, goal) = (
            leader.step.map_or(leader.tile, |it| it.from),
            leader.destination(),
        );
        // A leader who turns back onto its tile changes places with it.
        if tile.distance(goal) == 1 || (tile == goal && trail == goal) {
            return None;
        }
        if tile.distance(trail) == 1 {
            return tile.towards(trail);
        }
        let way = self.path(tile, &Goal::Beside(goal), false);
        if way.is_none() {
            self.jump(at, trail);
        }
        way?.first().copied()
    }
}
