"""Yes and no, as they are typed in answer. Match them against folded text."""

import re

YES = re.compile("y|yes|yeah|yep|ok|okay|sure|是|是的|对|好|好的|可以|确认|确定|行|嗯")
NO = re.compile("n|no|nope|cancel|否|不|不是|不对|不要|不用|取消|算了")
