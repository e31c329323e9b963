# hermes-grid 的设置。全部可选：想改哪一项，就去掉它前面的 #。
format: 1
language: zh

# budget: 4000        # 一条消息最多加载多少字
# demote_at: 80%      # MEMORY.md 超过这个比例就整理……
# demote_to: 60%      # ……整理到这个比例为止
# fallback: false     # 改成 true 后，没说关键词但内容明显相符的域也会加载
# owners: []          # 谁可以查看和修改一切，例如 [telegram:12345]
# work_dirs: []       # 接续时顺带列出这些文件夹里今天改过的文件
# ignore_rules: []    # 要关闭的检查项，例如 [unused-skill]
