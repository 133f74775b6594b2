"""Neural learners. Their modules, and no others, import JAX: install the extra `neural`.

llvr, fictitious: OVI-OF-LLVR and DQN with fictitious self-play, for a noisy block game
mappo:            MAPPO and REPMAPPO, for a team such as those of `smax` (extra `smax`)
"""
