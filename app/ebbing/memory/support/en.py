"""English cues. REPORTING words retell without claiming; IMPRESSIONS name a mood or a trait."""

REPORTING = """user person assistant today day said says mentioned told talked spoke discussed shared asked
asking wanted wondered noted described explained reported stated expressed seems seemed appears sounded
feels felt feeling mood also currently recently overall named called information advice help question"""
IMPRESSIONS = """happy glad cheerful joyful excited enthusiastic proud pleased grateful hopeful optimistic
calm relaxed content relieved sad down lonely grieving upset angry annoyed frustrated disappointed worried
anxious nervous afraid stressed overwhelmed tired exhausted bored curious caring kind friendly sociable
creative practical organised organized ambitious determined active adventurous thoughtful patient careful
independent humorous positive negative interested enjoys likes loves values passionate"""
NEGATION = r"\b(?:not|no|never|cannot|without|dont|cant|doesnt|didnt|isnt|wont)\b|n['’]t\b"
CLAUSE_BREAK = r"[,;]\s|\s(?:and|but|while|because)\s"
