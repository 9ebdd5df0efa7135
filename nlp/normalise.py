"""Text as the grammar reads it. Each character becomes exactly one, so offsets are those of the original."""

import re
import unicodedata

from cronpro.core import han
from cronpro.core.errors import Language

MASK = "\x01"

# Only the characters that the grammar itself uses.
_TRADITIONAL = (
    "個个 週周 禮礼 點点 鐘钟 鍾钟 時时 後后 號号 兩两 倆俩 頭头 間间 從从 開开 這这 裡里 裏里 過过 現现 "
    "來来 當当 幾几 數数 為为 爲为 於于 與与 並并 還还 約约 準准 續续 連连 總总 計计 結结 復复 複复 覆复 "
    "內内 僅仅 隻只 國国 節节 農农 曆历 歷历 陰阴 舊旧 閏闰 臘腊 聖圣 誕诞 陽阳 慶庆 勞劳 動动 兒儿 親亲 "
    "師师 婦妇 樹树 萬万 雙双 單单 龍龙 擡抬 驚惊 蟄蛰 穀谷 滿满 種种 處处 氣气 長长 黃黄 調调 補补 辦办 "
    "盤盘 東东 紐纽 倫伦 韓韩 臺台 灣湾 爾尔 馬马 亞亚 羅罗 蘭兰 磯矶 華华 溫温 歐欧 門门 區区 標标 陸陆 "
    "聯联 銀银 眾众 滬沪 請请 幫帮 煩烦 記记 別别 謝谢 設设 訂订 鬧闹 鈴铃 務务 創创 條条 發发 給给 訴诉 "
    "說说 聲声 嗎吗 麼么 啟启 啓启 暫暂 刪删 關关 閉闭 銷销 繼继 執执 運运 觸触 顯显 詳详 細细 況况 狀状 "
    "態态 錄录 紀纪 換换 遲迟 檢检 詢询 敗败 沒没 將将 該该 對对 錯错 覺觉 飯饭 寢寝 課课 學学 會会 議议 "
    "報报 誌志 樓楼 線线 機机 電电 確确 認认 問问 預预 備备 買买 搶抢 較较 離离 無无 須须 擾扰 響响 達达 "
    "規规 則则 組组 頁页 張张 遊游 屆届 晝昼 聽听 曉晓 隨随 陣阵 際际 進进 試试 統统 員员 體体 團团 隊队 "
    "戶户 媽妈 難难 夠够 堅坚 環环 撥拨 齊齐 軍军 樣样 嚟来 唸念 臨临 掛挂 喚唤 碼码 讓让 藥药 項项 額额 "
    "誒诶 喲哟 據据 歲岁 塊块 櫃柜 倉仓 廳厅 館馆 車车 監监 錶表 "
    "尋寻 轉转 淨净 邊边 話话 紅红 閒闲 閑闲 講讲 帶带 甭别 "
)
_LOOKALIKES = "’' ‘' ʼ' ´' –- —- ―- −- ‐- ‑- 〜~ ∶: ︰: ○〇 …. ·, ・, •- ﹑、"
_SIMPLER = {pair[0]: pair[1] for pair in (_TRADITIONAL + _LOOKALIKES).split()}

# Written Cantonese, as Mandarin of the same length. Some of these are other words in Mandarin, so they
# change only in a text that has one of the marks. A word comes before any shorter one that it starts with.
_CANTONESE_MARK = (
    "[唔嘅咗冇嗰喺啲咩佢哋噉咁畀睇嘢嗌攞]|喇(?![叭嘛])|提下?我|朝早|听[日朝晚]|[晏下]昼|食药|开返|(?<!关)係"
)
_CANTONESE = (
    "唔使:不用 唔洗:不用 唔好:不要 唔该:拜托 唔得闲:没时间 唔:不 "
    "嘅:的 咗:了 喇:了 冇:没 嗰阵时:的时候 嗰:那 喺:在 "
    "净係:只限 净系:只限 係咪:是否 係:是 咩:啥 乜嘢:什么 边啲:哪些 边个:哪个 边日:哪天 啲:些 "
    "呢个:这个 呢次:这次 呢排:近期 今个:这个 今次:这次 同埋:以及 仲有:还有 跟住:然后 而家:现在 "
    "依家:现在 即刻:立刻 阵间:待会 一阵间:一会儿 迟啲:稍后 琴日:昨天 寻日:昨天 琴晚:昨晚 改做:改成 "
    "转做:改成 改去:改到 押后:推后 推早:提早 开返:恢复 开番:恢复 记住:记得 话我知:告诉我 畀:给 俾:给 "
    "睇:看 吓:下 嗌:喊 晒:掉 哋:们 佢:他 返工日:工作日 放工:下班 红日:假日 "
    "最尾:最后 出年:明年"
)
_MANDARIN = dict(pair.split(":") for pair in _CANTONESE.split())

_VERBATIM = re.compile(
    r"""
      "[^"\n]{0,2000}" | “[^“”]{0,2000}” | 「[^「」]*」 | 『[^『』]*』 | 《[^《》]*》
    | --[a-z][a-z-]{0,40}\ \d{4}-\d\d-\d\d
    | ```[^`]*``` | `[^`\n]*`
    | (?<![a-z\d])'(?:[^'\n]|(?<=[a-z])'(?=[a-z])){1,300}'(?![a-z\d])
    | (?<![a-z\d._+/-])(?:
        (?:[a-z][a-z\d+]{1,9}://|www\.|[a-z]:\\|[#$](?=[a-z])|--(?=[a-z])
          |(?<!\*)(?!^/[a-z]+\ )(?:~|\.\.?)?/(?=[a-z_.]))
          [!-~]*(?<![,.;:!?)])
        | (?!(?:america|asia|africa|europe|australia|pacific|atlantic|indian|antarctica)/)
          (?=[a-z\d./+-]{0,80}(?:_|[a-z\d]@[a-z]|[a-z\d]{2}\.[a-z]{2}|\d\.\d+\.\d+\.\d))
          (?!\d\d?(?:[:.]\d\d)?[ap]m\.)[a-z\d._/@+-]*[a-z\d_/]
        | v\d[\d.]*\d
      )
    """,
    re.VERBOSE,
)
_CRON = r"""["“`'](?:[\d*][\d*,/-]* +(?:[\da-z*?,/#-]+ *){4,6}|@[a-z]+)["”`']"""


class _Plain(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = unicodedata.normalize("NFKC", character).lower()
        if character in "\n\r\u2028\u2029":
            plain = "\n"
        elif character.isspace() or unicodedata.category(character) in ("Cc", "Cf"):
            plain = " "
        elif character.isdecimal():
            plain = str(int(character))
        elif len(plain) != 1:
            plain = character
        self[code] = _SIMPLER.get(plain, plain)
        return self[code]


_PLAIN = _Plain()


def valid(text: str) -> str:
    """With each lone surrogate replaced, since no file or model can hold one."""
    return text if text.isprintable() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def normalised(text: str) -> str:
    """In lower case, half-width and Simplified characters, and Mandarin's words."""
    plain = text.translate(_PLAIN)
    if plain.isascii() or not re.search(_CANTONESE_MARK, plain):
        return plain
    return re.sub("|".join(_MANDARIN), lambda word: _MANDARIN[word[0]], plain)


def masked(plain: str) -> str:
    """With quotations, addresses and paths hidden: no schedule is ever read out of them."""
    whole = plain.strip()

    def hide(found: re.Match[str]) -> str:
        words = found[0]
        if re.fullmatch(_CRON, words):
            return words
        if words == whole and words[0] in "\"'“「":
            return f" {words[1:-1]} "
        return MASK * len(words)

    return _VERBATIM.sub(hide, plain)


def has_chinese(text: str) -> bool:
    return not text.isascii() and any(map(han.is_han, text))


def has_latin(text: str) -> bool:
    return bool(re.search("[a-z]", text))


def language_of(text: str) -> Language:
    """Chinese, unless its characters are a few among many English words."""
    if not has_chinese(text):
        return "en"
    plain = masked(normalised(text))
    return "zh" if 2 * han.count(plain) >= len(re.findall("[a-z]{2,}", plain)) else "en"
