"""Japanese: the base rules, with the words that pupils read."""

import regex

from .base import LanguageRules
from .phrasebook import Phrasebook


class Japanese(LanguageRules):
    code = "ja"
    phrasebook = Phrasebook(
        true="正しい",
        false="誤り",
        true_or_false="正しいか誤りか？",
        choose="一つ選びなさい",
        fill_in="空欄を埋めなさい",
        quiz="小テスト",
        questions="問題",
        questions_on="{}の問題",
        name="氏名",
        date="日付",
        version="{}版",
        key="解答",
        key_of_version="解答（{}版）",
        answer="答え",
        possible_answer="解答例：{}",
        answers_vary="解答はさまざまです。",
        also_accept="別解",
        why="理由",
        evidence="根拠",
        in_version_a="A版では",
        question="問{}",
        page="{}ページ",
        page_of="{} / {}ページ",
        highlight="答えを強調する",
        covered="出題した内容",
        not_covered="出題していない内容",
        quoted="「{}」",
        colon="：",
    )

    instructs = regex.compile(r".*(?:か|なさい|ください)。$")  # a question may end in a full stop

    def finish(self, draft: str) -> str:
        return " ".join(draft.split())
