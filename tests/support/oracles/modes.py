"""What every oracle knows of an episode's mode."""

from lcs_core import EXPLORE, FROZEN


class Modes:
    mode = EXPLORE
    exploit_covering = None  # as `protocol.cover`

    def set_episode_mode(self, mode):
        self.mode = mode

    def _cover_in_exploit_episodes(self, covers):
        self.exploit_covering = covers

    def covers(self):
        if self.mode == EXPLORE:
            return True
        return self.mode != FROZEN if self.exploit_covering is None else self.exploit_covering
