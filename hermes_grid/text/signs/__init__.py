"""What wording alone suggests: a claim, a credential, a request, a threat. All of it is a guess."""
