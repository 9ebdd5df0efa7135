"""Yes and no, as they are typed in answer."""

import re

from cronpro.core.jobs import names

_YES = (
    "y|yes|yeah|yep|ok|okay|sure|correct|right|that'?s right|(?:sounds|looks) good|go ahead|save it|confirm"
    "|是|是的|对|对的|好|好的|可以|确认|确定|行|嗯|没问题|没错|保存"
)
_NO = "n|no|nope|cancel|否|不|不是|不对|不要|不用|取消|算了"
_COURTESY = "please|thanks|thank you|谢谢|啊|吧|呀|了"


def _is_one_of(words: str, answer: str) -> bool:
    pattern = f"(?:{words})(?:[ ,]*(?:{words}|{_COURTESY})){{0,2}}[.!。]?"
    return bool(re.fullmatch(pattern, names.folded(answer)))


def is_yes(answer: str) -> bool:
    return _is_one_of(_YES, answer)


def is_no(answer: str) -> bool:
    return _is_one_of(_NO, answer)


def place_in(answer: str) -> str:
    """Shanghai, of "no, I am in Shanghai"."""
    lead_in = f"(?i)(?:(?:{_NO})[ ,，]+)?(?:(?:i am|i['’]?m|we are|we['’]?re) in |我们?在)?"
    return re.sub(lead_in, "", answer, count=1).rstrip(".!。")
