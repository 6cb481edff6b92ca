"""Writes the table of restyled sentences, which spares the chat from analysing the bot's own lines.

python -m maltu.bot.replies.restyled
"""

from maltu.bot.replies.script import load_script
from maltu.bot.replies.wording import RESTYLED, restyled_sentence, sentences_to_restyle


def korean_sentences() -> list[str]:
    return sorted({sentence for line in load_script("ko").all_lines() for sentence in sentences_to_restyle(line.text)})


def main() -> None:
    rows = [(text, restyled_sentence(text, "casual"), restyled_sentence(text, "formal")) for text in korean_sentences()]
    heading = "# Polite, casual and formal. Written by `python -m maltu.bot.replies.restyled`; do not edit.\n"
    RESTYLED.write_text(heading + "".join("\t".join(row) + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    main()
