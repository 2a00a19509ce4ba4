"""The three ways to give the dialogue ears, a voice and a clock: live, recorded and typed."""
