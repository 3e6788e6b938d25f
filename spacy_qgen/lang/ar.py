"""Arabic: the base rules, with the words that pupils read."""

from .base import LanguageRules
from .phrasebook import Phrasebook


class Arabic(LanguageRules):
    code = "ar"
    phrasebook = Phrasebook(
        true="صواب",
        false="خطأ",
        true_or_false="صواب أم خطأ؟",
        choose="اختر إجابة واحدة",
        fill_in="أكمل الفراغ",
        quiz="اختبار",
        questions="أسئلة",
        questions_on="أسئلة عن {}",
        name="الاسم",
        date="التاريخ",
        version="النموذج {}",
        key="مفتاح الإجابة",
        key_of_version="مفتاح الإجابة، النموذج {}",
        answer="الإجابة",
        possible_answer="إجابة محتملة: {}",
        answers_vary="تختلف الإجابات.",
        also_accept="يُقبل أيضًا",
        why="السبب",
        evidence="الدليل",
        in_version_a="في النموذج A",
        question="السؤال {}",
        page="صفحة {}",
        page_of="صفحة {} من {}",
        highlight="إبراز الإجابات",
        covered="موضوعات مشمولة",
        not_covered="موضوعات غير مشمولة",
        quoted="«{}»",
    )
