"""Chinese cues, simplified and traditional."""

# Secrets
PASSWORD = r"密[码碼](?![学學])|口令|助[记記][词詞]"
KEY = r"[密秘私金][钥鑰]|令牌"
PIN = r"PIN ?[码碼]|[验驗][证證][码碼]|安全[码碼]|解[锁鎖][码碼]|[门門]禁[码碼]"
CARD = r"卡[号號]|[银銀]行卡|信用卡|[储儲]蓄卡|借[记記]卡"
SECRET_IS = r"就?是|[为為]|改成了?|[设設]成了?|[换換]成了?"
SECRET_IS_MY = r" ?就?是[^\s，。,]{0,10}"
SECRET_END = r"[啊呀哈哦吧了的]"
NOT_A_SECRET = r" ?(?:位|[个個]|次|天|年|分[钟鐘]|小[时時]|[错錯][误誤])"
SECRET_STATED = r"就?是|[为為]"
