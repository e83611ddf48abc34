"""Chinese cues; see en.py."""

REPORTING = "用户 今天 当天 提到 表示 谈到 聊到 分享 询问 请教 看起来 似乎 心情 感到 觉得"
IMPRESSIONS = """开心 高兴 快乐 兴奋 乐观 满意 放松 感激 难过 孤独 焦虑 担心 紧张 生气 烦躁 疲惫 沮丧
好奇 善良 外向 内向 认真 谨慎 积极 细心 性格"""
NEGATION = "不|没"
CLAUSE_BREAK = "[，；]"
