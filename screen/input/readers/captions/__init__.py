"""Text that comes in timed cues: SRT, WebVTT, SBV, and tables of segments."""
